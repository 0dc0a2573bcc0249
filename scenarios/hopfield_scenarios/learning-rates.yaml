title: A rate below, at and above the optimum
description: >
  The optimal rate is one over the largest curvature, 0.039 at the start. A tenth of it is ten
  times slower. The curvature falls as training goes on, so larger rates work too, until above 1
  the loss never settles.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
seed: 1
patterns: {type: builtin, name: mackay-letters}
weights: {type: gradient, optimizer: descent, max_iterations: 800}
vary:
  weights.rate: [0.004, optimal, 0.4, 1.5]
plot: {y: training.loss}
expect:
  - {where: {weights.rate: 0.004}, training.loss: {min: 5.6}}
  - {where: {weights.rate: optimal}, training.loss: 5.522756}
  - {where: {weights.rate: 1.5}, training.converged: 0}
