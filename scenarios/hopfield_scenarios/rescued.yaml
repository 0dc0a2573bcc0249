title: The overloaded letters, rescued by training
topic: Training by gradient
description: >
  Hebb's rule holds one of these six letters. Here each unit is trained to predict itself from
  the others. Watch the loss fall and the letters turn stable, until all six are.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
view: training
seed: 1
patterns: {type: builtin, name: mackay-letters}
weights: gradient
monitors: [stability]
expect: {exact: 1, training.loss: 5.522756}
