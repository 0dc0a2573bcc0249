title: Each memory lies at the bottom of a valley
topic: Energy and spurious states
description: >
  This is the energy on the way from a noisy 3 to the two memories that are most like it. The
  run only ever goes down, so it ends in the valley on its own side of the ridge.
source: Haykin, Neural Networks, 2nd ed., ch. 14, after Lippmann (1987)
view: landscape
seed: 1
patterns: {type: builtin, name: haykin-digits}
cue: {pattern: 3, flip: 0.2}
expect: {outcome: recalled, energy: -86.6}
