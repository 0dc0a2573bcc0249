title: Forgetting the old, to hold the new
topic: Networks that change
description: >
  200 patterns are far too many for 400 units, and Hebb's rule holds none of them. If the weights
  decay a little with each new pattern, or cannot pass a bound, the latest two dozen are held and
  the older ones fade away.
source: Mézard, Nadal and Toulouse (1986); Parisi (1986)
seed: 1
patterns: {type: random, size: 400, count: 200}
cue: {select: {from: 140}}
networks: 40
vary:
  weights: [hebb, {type: palimpsest, decay: 0.02}, {type: palimpsest, bound: 0.35}]
plot: {x: age, y: overlap}
expect:
  - {where: {weights: hebb, age: {min: 0}}, overlap: {max: 0.5}}
  - {where: {weights: {type: palimpsest, decay: 0.02}, age: {max: 15}}, overlap: {min: 0.95}}
  - {where: {weights: {type: palimpsest, bound: 0.35}, age: {max: 12}}, overlap: {min: 0.95}}
  - {where: {age: {min: 50}}, overlap: {max: 0.5}}
