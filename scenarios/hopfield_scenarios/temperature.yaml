title: Overlap against temperature
topic: Temperature
description: >
  With very few patterns, the time-averaged overlap of stochastic units follows m = tanh(m/T).
  It fades smoothly, and is gone at T = 1.
source: Hertz, Krogh and Palmer, Introduction to the Theory of Neural Computation (1991)
seed: 1
patterns: {type: random, size: 2000, count: 1}
units: glauber
monitors: [{type: overlap, after: 40}]
stop: {max_sweeps: 100}
trials: 10
vary:
  units.temperature: {from: 0.1, to: 1.3, step: 0.1}
plot: {y: monitors.overlap.mean, y_label: mean overlap}
expect:
  - {where: {units.temperature: 0.5}, monitors.overlap.mean: {min: 0.954, max: 0.961}}
  - {where: {units.temperature: 0.7}, monitors.overlap.mean: {min: 0.82, max: 0.836}}
  - {where: {units.temperature: 1.3}, monitors.overlap.mean: {min: -0.05, max: 0.05}}
