title: Recall against deleted weights
topic: Damage
description: >
  Deleting weights at random acts as extra noise on the fields. A lightly loaded network loses
  nothing until most of them are gone, and then fails quickly.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: random, size: 600}
damage:
  - {type: delete-weights}
networks: 5
trials: 8
vary:
  damage.0.fraction: [0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95]
  patterns.load: [0.04, 0.08]
plot: {y: overlap}
expect:
  - {where: {damage.0.fraction: {max: 0.2}}, overlap: {min: 0.98}}
  - {where: {damage.0.fraction: 0.95}, recalled: {max: 0.1}}
