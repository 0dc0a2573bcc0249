title: Memories survive brain damage
topic: Damage
description: >
  26 of the 300 weights are deleted, a different 26 in each trial. Each memory is spread over
  all the weights, so all five survive about 82% of such cuts, and any one of them nearly every
  cut.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
seed: 1
patterns: {type: builtin, name: mackay-letters, select: [D, J, C, M, checker]}
damage:
  - {type: delete-weights, count: 26}
monitors: [stability]
trials: 1000
expect: {exact: {min: 0.9}}
