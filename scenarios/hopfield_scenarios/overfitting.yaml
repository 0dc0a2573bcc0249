title: Overfitting, and four remedies
topic: Training by gradient
description: >
  The network sees only ten noisy copies of each letter. With next to no decay it learns their
  noise, and its loss on fresh copies climbs past the 0.69 of no weights at all. Decay, early
  stopping and a decay chosen by the evidence each keep it well below that; early stopping goes
  back to near the bottom of its curve. Hidden units help only if they are few: four do best,
  and with eight the noise is back.
source: MacKay (1992), and ch. 42 of his Information Theory, Inference, and Learning Algorithms
view: training
seed: 1
patterns: {type: builtin, name: mackay-letters}
examples: {copies: 10, flip: 0.1}
networks: 4
vary:
  weights:
    - {type: gradient, decay: 0.03}
    - {type: gradient, decay: 10}
    - {type: gradient, decay: 0.03, early_stopping: true}
    - {type: gradient, decay: evidence}
    - {type: gradient, decay: 0.03, hidden: 1, optimizer: newton}
    - {type: gradient, decay: 0.03, hidden: 4, optimizer: newton}
    - {type: gradient, decay: 0.03, hidden: 8, optimizer: newton}
    - {type: gradient, decay: 0.03, hidden: 25, optimizer: newton}
plot: {y: training.held_out_loss}
expect:
  - {where: {weights: {type: gradient, decay: 0.03}}, training.held_out_loss: {min: 1}}
  - {where: {weights: {type: gradient, decay: 10}}, training.held_out_loss: {max: 0.55}}
  - {where: {weights: {type: gradient, decay: evidence}}, training.held_out_loss: {max: 0.55}}
  - where: {weights: {type: gradient, decay: 0.03, early_stopping: true}}
    training.held_out_loss: {max: 0.55}
  - where: {weights: {type: gradient, decay: 0.03, hidden: 4, optimizer: newton}}
    training.held_out_loss: {max: 0.55}
  - where: {weights: {type: gradient, decay: 0.03, hidden: 25, optimizer: newton}}
    training.held_out_loss: {min: 1}
