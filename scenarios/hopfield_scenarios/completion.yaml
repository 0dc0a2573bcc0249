title: Completing half a picture
topic: Recall
description: >
  The lower half of the 3 is unknown, and adds nothing to any field until it is first updated.
  The upper half is clamped. Watch the rest grow out of it.
source: Haykin, Neural Networks, 2nd ed., ch. 14, after Lippmann (1987)
seed: 1
patterns: {type: builtin, name: haykin-digits}
weights: projection
cue: {pattern: 3, hide: bottom, clamp: true}
expect: {outcome: recalled, errors: 0}
