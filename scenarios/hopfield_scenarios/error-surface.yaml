title: The loss over two weights
topic: Training by gradient
description: >
  Two of the 300 weights are trained, so the loss is a surface with one narrow valley. At this
  rate descent zigzags across it. Press o for the next optimiser, [ and ] for the rate, and click
  to start elsewhere.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
view: surface
seed: 1
patterns: {type: builtin, name: mackay-letters}
weights:
  type: gradient
  optimizer: {type: descent, rate: 0.55}
  free: [[0, 1], [0, 3]]
  start: [3, -1]
  max_iterations: 400
expect: {training.converged: 1}
