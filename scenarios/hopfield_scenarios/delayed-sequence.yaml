title: A sequence that dwells on each memory
topic: Networks that change
description: >
  Hebb's weights hold each pattern, and a stronger term calls up the next from the state of eight
  sweeps ago. So each is held for nine steps. Unlike a plain sequence, it works one unit at a time
  too: try the scheduler random-order.
source: Sompolinsky and Kanter (1986); Kleinfeld (1986)
seed: 1
patterns: {type: random, size: 500, count: 5}
weights: {type: sequence, delay: 8, strength: 1.5}
cue: {mixture: [0]}  # A start with no target, so that the nearest memory is the reference.
monitors: [{type: series, of: overlaps}]
stop: {max_sweeps: 90}
expect:
  - {where: {time: {max: 8}}, overlaps.0: 1}
  - {where: {time: {min: 9, max: 17}}, overlaps.1: {min: 0.95}}
  - {where: {time: {min: 18, max: 26}}, overlaps.2: {min: 0.95}}
  - {where: {time: {min: 45, max: 53}}, overlaps.0: {min: 0.95}}
