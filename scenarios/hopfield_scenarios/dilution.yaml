title: Few neighbours hold 2/π patterns each
topic: Networks on graphs
description: >
  Each of 20,000 units hears from 50 others, which hardly ever hear from it. With no loops to feed
  the crosstalk back, capacity is 2/π patterns for each neighbour, not 0.138, and the memory fades
  smoothly instead of falling off a cliff. A network of this size gives way a little sooner than
  an endless one.
source: Derrida, Gardner and Zippelius (1987)
seed: 1
patterns: {type: random, size: 20000}
connectivity: {type: random, neighbours: 50, symmetric: false}
scheduler: synchronous
stop: {max_sweeps: 60}
trials: 4
vary:
  patterns.count: {from: 4, to: 44, step: 4}
plot: {x: patterns.count, y: overlap}
expect:
  - {where: {patterns.count: {max: 8}}, overlap: {min: 0.98}}
  - {where: {patterns.count: 20}, overlap: {min: 0.78, max: 0.84}}
  - {where: {patterns.count: {min: 36}}, overlap: {min: -0.1, max: 0.1}}
