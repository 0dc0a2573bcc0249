title: The capacity of five learning rules
topic: Learning rules
description: >
  Exact recall from 10 wrong units of 100. Each rule does better than Hebb's. Stable is not the
  same as recallable: with 90 patterns three of these rules hold every one, and none corrects
  the noise.
source: Storkey (1997); Personnaz, Guyon and Dreyfus (1985); Gardner (1988); MacKay, ch. 42
seed: 1
patterns: {type: random, size: 100}
cue: {flip_count: 10}
networks: 6
trials: 40
vary:
  patterns.count: [5, 10, 20, 30, 40, 50, 60, 70, 90]
  weights: [hebb, storkey, projection, perceptron, gradient]
plot: {y: exact}
expect:
  - {where: {patterns.count: 50, weights: hebb}, exact: 0}
  - {where: {patterns.count: 50, weights: gradient}, exact: {min: 0.7}}
  - {where: {patterns.count: 90}, exact: {max: 0.05}}
