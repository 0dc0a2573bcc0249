title: Six grey faces, from their top halves
topic: Modern networks
description: >
  The faces are much alike, and their lower halves are hidden. The modern network weighs each
  stored picture by its likeness to what it can see, and completes the nearest in one step.
source: Ramsauer et al. (2020)
seed: 1
patterns: {type: file, path: grey-faces, grey: true}
weights: softmax
cue: {hide: bottom}
monitors: [lyapunov]
expect: {exact: 1, monitors.lyapunov.violations: 0}
