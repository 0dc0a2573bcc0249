title: The negative of a memory is a memory too
topic: Energy and spurious states
description: >
  Turning every unit over leaves the energy as it was. With most of its pixels flipped, the 3 is
  nearer its own negative, and goes there.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: builtin, name: haykin-digits}
cue: {pattern: 3, flip: 0.85}
expect: {outcome: reversed, nearest: 3, energy: -86.6}
