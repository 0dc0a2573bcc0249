title: Does the order of updates matter?
topic: Order of updates
description: >
  The same noisy cues are given to each scheduler. The order changes the path, and how long it
  takes (plot y: sweeps), but hardly changes how much noise a memory can take.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: random, size: 200, count: 12}
networks: 20
trials: 24
vary:
  cue.flip: {from: 0.2, to: 0.45, step: 0.05}
  scheduler: [synchronous, sequential, random-order, random, poisson, greedy]
expect:
  - {where: {cue.flip: 0.2}, recalled: {min: 0.95}}
