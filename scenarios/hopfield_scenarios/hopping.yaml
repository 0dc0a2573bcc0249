title: Tired units hop between memories
topic: Networks that change
description: >
  Each unit's threshold creeps towards its state. Once that outweighs the memory's field, the
  memory lets go, and the network falls into another or into a negative. It never comes to rest.
source: Horn and Usher (1989)
seed: 1
patterns: {type: random, size: 400, count: 3}
cue: {mixture: [0]}  # A start with no target, so that the nearest memory is the reference.
input: {type: adaptation, strength: 1.2, tau: 10}
monitors: [{type: series, of: overlaps}]
stop: {max_sweeps: 120}
expect:
  - {where: {time: {max: 12}}, overlaps.0: 1}
  - {where: {time: 24}, overlaps.0: {max: 0.2}}
  - {stopped: limit, flips: {min: 1500}}
