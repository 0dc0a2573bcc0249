title: Capacity before and after sleep
topic: Networks that change
description: >
  Spurious states crowd the memories out. Unlearning dreams them up from random starts, and weakens
  each a little. Dreaming has the like effect in one formula. Both hold loads far past Hebb's
  0.138.
source: Hopfield, Feinstein and Palmer (1983); Fachechi, Agliari and Barra (2019)
seed: 1
patterns: {type: random, size: 200}
networks: 3
vary:
  patterns.load: [0.1, 0.15, 0.2, 0.3, 0.4, 0.5]
  weights: [hebb, {type: unlearning, dreams: 1000}, {type: dreaming, sleep: 10}]
plot: {y: overlap}
expect:
  - {where: {weights: hebb, patterns.load: {min: 0.3}}, overlap: {max: 0.55}}
  - where: {weights: {type: unlearning, dreams: 1000}, patterns.load: {max: 0.3}}
    overlap: {min: 0.9}
  - {where: {weights: {type: dreaming, sleep: 10}}, overlap: {min: 0.99}}
