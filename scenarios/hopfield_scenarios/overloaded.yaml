title: One memory too many
topic: Capacity
description: >
  These 25 units hold the first five patterns. With a sixth, only J is stable: start at any
  other, with no noise at all, and the network walks away from it into a spurious state.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
seed: 1
patterns: {type: builtin, name: mackay-letters}
scheduler: sequential
monitors: [stability]
expect: {exact: 0.167, monitors.stability.stable: [J]}
