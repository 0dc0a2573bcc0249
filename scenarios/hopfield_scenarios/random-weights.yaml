title: Random weights, asymmetric and symmetric
topic: Energy and spurious states
description: >
  With symmetric weights the energy falls to a fixed point within a few sweeps, even though
  nothing was stored. With asymmetric ones the state wanders until the limit.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
weights: {type: random, size: 100}
stop: {max_sweeps: 100}
networks: 10
trials: 5
vary:
  weights.symmetric: [false, true]
plot: {y: sweeps}
expect:
  - {where: {weights.symmetric: true}, stopped: fixed-point}
  - {where: {weights.symmetric: false}, sweeps: {min: 80}}
