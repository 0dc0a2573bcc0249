title: Ten thousand patterns in 100 units
topic: Modern networks
description: >
  With an exponential energy, the pattern with the largest overlap decides almost alone, and the
  capacity grows exponentially with the number of units.
source: Demircigil et al. (2017), whose energy has no logarithm
seed: 1
patterns: {type: random, size: 100, count: 10000}
weights: {type: dense, degree: exponential}
cue: {pattern: 0, flip: 0.15}
monitors: [lyapunov]
expect: {errors: 0, energy: -100, monitors.lyapunov.violations: 0}
