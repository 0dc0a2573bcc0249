seed: 1
title: ""
description: ""
source: ""
patterns: {type: random, size: 20, count: 2, activity: 0.5}
weights: {type: hebb, scale: units, diagonal: false}
units: sign
scheduler: random-order
damage: []
monitors: []
stop: {max_sweeps: 1000, tolerance: 1.0e-06}
max_wrong: 0.025
networks: 2
trials: 2
vary:
  cue.flip: [0.1, 0.4]
plot: {}
expect: []
