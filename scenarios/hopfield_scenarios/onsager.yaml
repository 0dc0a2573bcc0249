title: The square lattice loses its order at T = 2.269
topic: Networks on graphs
description: >
  One pattern on a lattice, with weights of ±1 between nearest neighbours, is the Ising magnet in
  disguise. Its order ends far below the T = 4 that four neighbours would give in the mean.
source: Onsager (1944) and Yang (1952)
seed: 1
patterns: {type: random, size: 4096, count: 1}
connectivity: lattice
weights: {type: hebb, scale: 1}
units: glauber
scheduler: sequential
monitors: [{type: moments, after: 500}]
stop: {max_sweeps: 2500}
trials: 2
vary:
  units.temperature: {from: 1.6, to: 3, step: 0.1}
plot: {x: units.temperature, y: monitors.moments.order, y_label: order}
expect:
  - where: {units.temperature: 2}
    monitors.moments: {order: {min: 0.905, max: 0.917}, energy: {min: -1.752, max: -1.739}}
  - where: {units.temperature: 3}
    monitors.moments: {order: {max: 0.06}, energy: {min: -0.824, max: -0.811}}
