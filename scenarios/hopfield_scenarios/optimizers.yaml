title: Seven ways down the same hill
description: >
  Every optimiser reaches the same weights. Plain descent takes hundreds of steps along a narrow
  valley; those that use the curvature, or estimate it, take ten or twenty.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
seed: 1
patterns: {type: builtin, name: mackay-letters}
weights: gradient
vary:
  weights.optimizer:
    [descent, momentum, variable-rate, line-search, conjugate-gradient, l-bfgs, newton]
plot: {y: training.iterations}
expect: {training.loss: 5.522756}
