title: A few far links mend a damaged block
topic: Networks on graphs
description: >
  A quarter of a memory is missing, in one block. On a ring, the units within it hear only each
  other, and settle on whatever they agree on first. The more links are rewired to far units, the
  more of the block is mended.
source: Watts and Strogatz (1998); Bohland and Minai (2001)
seed: 1
patterns: {type: random, size: 2500, count: 5}
connectivity: {type: small-world, neighbours: 60}
cue: {hide: {rows: [0, 13]}}
networks: 10
vary:
  connectivity.rewire: [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 1]
plot: {x: connectivity.rewire, y: overlap}
expect:
  - {where: {connectivity.rewire: 0}, overlap: {max: 0.88}}
  - {where: {connectivity.rewire: {min: 0.4}}, overlap: {min: 0.99}}
