title: Fixed rates, and the optimal one
topic: Training by gradient
description: >
  A fixed rate that is safe at the start, 0.04, takes hundreds of steps, because the curvature
  falls as training goes on. Above 1 the loss never settles. The optimal rate is one over the
  curvature at the current weights, and beats them all.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
view: training
seed: 1
patterns: {type: builtin, name: mackay-letters}
weights: {type: gradient, optimizer: descent, max_iterations: 800}
vary:
  weights.rate: [0.04, 0.4, 0.9, 1.25, optimal]
plot: {y: training.iterations}
expect:
  - {where: {weights.rate: 0.04}, training.iterations: {min: 500}, training.converged: 1}
  - {where: {weights.rate: 0.9}, training.iterations: {min: 40}}
  - {where: {weights.rate: optimal}, training.loss: 5.522756, training.iterations: {max: 30}}
  - {where: {weights.rate: 1.25}, training.converged: 0}
