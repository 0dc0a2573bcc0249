title: Twenty-six letters in 320 units
topic: Learning rules
description: >
  Letters share most of their strokes, and Hebb's rule holds none of them: try --set
  weights=hebb. The projection rule holds them all, and cleans up each one in turn.
source: Personnaz, Guyon and Dreyfus (1985)
seed: 1
patterns: {type: builtin, name: alphabet}
weights: projection
cue: {flip: 0.1}
expect: {recalled: {min: 0.85}}
