title: Recall step by step, from near and far
topic: Order of updates
description: >
  All units update together. The first step raises the overlap from any start, but from too far
  away the network then drifts off again. Theory is exact for two steps, and no further.
source: Amari and Maginu (1988); Gardner, Derrida and Mottishaw (1987)
seed: 1
patterns: {type: random, size: 4000, load: 0.1}
scheduler: synchronous
monitors: [{type: series, of: overlap}]
stop: {max_sweeps: 20}
networks: 4
trials: 10
vary:
  cue.flip: [0.45, 0.4, 0.35, 0.3, 0.2]
plot: {x: time, y: overlap}
expect:
  - {where: {cue.flip: 0.3, time: 0}, overlap: {min: 0.399, max: 0.401}}
  - {where: {cue.flip: 0.3, time: 1}, overlap: {min: 0.784, max: 0.804}}
  - {where: {cue.flip: 0.3, time: 2}, overlap: {min: 0.852, max: 0.882}}
  - {where: {cue.flip: 0.45, time: 20}, overlap: {max: 0.3}}
  - {where: {cue.flip: 0.2}, overlap: {min: 0.99}}
