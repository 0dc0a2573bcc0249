title: Seven ways down the same hill
topic: Training by gradient
description: >
  Every optimiser reaches the same weights. Those that use the curvature, or estimate it, take
  ten to thirty steps, and descent at its optimal rate is among them. Momentum keeps the small
  rate that was safe at the start, overshoots, and takes hundreds.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
view: training
seed: 1
patterns: {type: builtin, name: mackay-letters}
weights: gradient
vary:
  weights.optimizer:
    [descent, momentum, variable-rate, line-search, conjugate-gradient, l-bfgs, newton]
plot: {y: training.iterations}
expect:
  - {training.loss: 5.522756}
  - {where: {weights.optimizer: descent}, training.iterations: {max: 30}}
