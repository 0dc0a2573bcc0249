title: The chance that one unit is unstable
topic: Capacity
description: >
  One synchronous step from each stored pattern, with over 100,000 units tried at every point.
  The other patterns act as Gaussian noise on the field. Keeping the diagonal hides errors, as
  each unit then votes for itself.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: random, size: 120}
scheduler: synchronous
stop: {max_sweeps: 1}
networks: 100
vary:
  patterns.count: [12, 24, 48, 70, 100, 120]
  weights.diagonal: [false, true]
plot: {y: error_rate}
expect:
  - {where: {patterns.count: 48, weights.diagonal: false}, error_rate: {min: 0.052, max: 0.06}}
  - {where: {weights.diagonal: true}, error_rate: {max: 0.025}}
