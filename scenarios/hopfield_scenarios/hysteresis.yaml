title: Hysteresis, from one memory to another
topic: Networks that change
description: >
  An input fades from A into B for 20 sweeps, and back for 20 more. Halfway, the two are equal,
  yet the network stays where it was: it lets go only when the difference outweighs the memory's
  own field of 1, three quarters of the way. So the way back is not the way there.
source: Hopfield (1984), for the input
seed: 1
patterns: {type: builtin, name: alphabet, select: [A, B]}
weights: projection
cue: {mixture: [A]}  # A start with no target, so that the nearest memory is the reference.
input:
  - {type: pattern, pattern: A, strength: {from: 2, to: 0, over: 20}, until: 20}
  - {type: pattern, pattern: B, strength: {from: 0, to: 2, over: 20}, until: 20}
  - {type: pattern, pattern: A, strength: {from: 0, to: 2, over: 20}, at: 20, until: 40}
  - {type: pattern, pattern: B, strength: {from: 2, to: 0, over: 20}, at: 20, until: 40}
monitors: [{type: series, of: overlaps}]
expect:
  - {where: {time: {max: 14}}, overlaps.A: 1}
  - {where: {time: {min: 16, max: 34}}, overlaps.B: 1}
  - {where: {time: {min: 36}}, overlaps.A: 1}
