title: Five patterns in a cycle
topic: Order of updates
description: >
  The weights tie each pattern to the next, so they are not symmetric and nothing is stable.
  With synchronous updates the network steps through its memories for ever. Watch the overlaps
  take turns.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: random, size: 500, count: 5}
weights: sequence
scheduler: synchronous
cue: {pattern: 0, flip: 0.1}
expect: {stopped: cycle, period: 5}
