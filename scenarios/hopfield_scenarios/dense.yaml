title: Twice as many patterns as units
topic: Modern networks
description: >
  Hebb's rule would hold about 14 patterns in these 100 units. With an energy that is cubic in
  each overlap, the nearest pattern outvotes the other 199.
source: Krotov and Hopfield (2016)
seed: 1
patterns: {type: random, size: 100, count: 200}
weights: {type: dense, degree: 3}
cue: {pattern: 0, flip: 0.1}
monitors: [lyapunov]
expect: {outcome: recalled, monitors.lyapunov.violations: 0}
