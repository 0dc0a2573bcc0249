title: The optimal rate, on one weight
topic: Training by gradient
description: >
  Near a point the loss is nearly a parabola. A step of the gradient over the curvature lands at
  the bottom of that parabola; half of it falls short, and twice it crosses to the other side.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42, for the loss
view: surface
seed: 1
patterns: {type: builtin, name: mackay-letters}
weights: {type: gradient, optimizer: descent, free: [[0, 1]], start: [1.8]}
expect: {training.iterations: {max: 6}}
