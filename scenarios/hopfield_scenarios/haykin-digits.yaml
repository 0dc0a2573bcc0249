title: Recall a corrupted 6
topic: Recall
description: >
  Eight pictures are stored in 120 units. A quarter of the pixels of the 6 are wrong. Watch the
  energy fall with every change as the digit returns.
source: Haykin, Neural Networks, 2nd ed., ch. 14, after Lippmann (1987)
seed: 1
patterns: {type: builtin, name: haykin-digits}
weights: hebb
units: sign
scheduler: random-order
cue: {pattern: 6, flip: 0.25}
monitors: [energy, lyapunov]
expect: {outcome: recalled, errors: 0, energy: -90.47}
