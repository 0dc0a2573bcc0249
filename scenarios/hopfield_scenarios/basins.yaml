title: Basins shrink as the load grows
topic: Capacity
description: >
  How much noise can a memory take? With few patterns, nearly half of the units may be wrong.
  Each added pattern takes some of the others' room.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: random, size: 500}
networks: 10
trials: 40
vary:
  cue.flip: {from: 0, to: 0.5, step: 0.05}
  patterns.load: [0.02, 0.06, 0.1, 0.14]
expect:
  - {where: {patterns.load: 0.02, cue.flip: {max: 0.3}}, recalled: {min: 0.98}}
  - {where: {cue.flip: 0.5}, recalled: {max: 0.1}}
