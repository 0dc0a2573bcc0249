title: Every pattern exact, up to N/(4 ln N)
topic: Capacity
description: >
  Long before the cliff, single units start to go wrong. This is the share of networks in which
  every pattern is exactly stable, as more are stored. Plot monitors.stability.count to count
  the stable ones instead.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: random, size: 1000}
monitors: [stability]
networks: 100
trials: 1
vary:
  patterns.count: {from: 20, to: 76, step: 8}
plot: {y: monitors.stability.all, y_label: share of networks that hold all}
expect:
  - {where: {patterns.count: {max: 36}}, monitors.stability.all: {min: 0.96}}
  - {where: {patterns.count: 76}, monitors.stability.all: {max: 0.04}}
