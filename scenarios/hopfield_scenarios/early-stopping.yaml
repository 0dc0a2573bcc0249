title: Stopping before the noise is learned
topic: Training by gradient
description: >
  The loss on the noisy copies goes on falling, while that on fresh ones turns and climbs. A
  share of the copies is held back to tell when, and the weights of that iteration are kept.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42, for the loss
view: training
seed: 1
patterns: {type: builtin, name: mackay-letters}
examples: {copies: 10, flip: 0.1}
weights: {type: gradient, decay: 0.03, early_stopping: true}
expect: {training.held_out_loss: {max: 0.55}, training.best_iteration: {min: 1, max: 10}}
