title: Dreams that make room
topic: Networks that change
description: >
  Sixty patterns overload these 200 units, and none is stable. In each dream the network falls from
  a random state into a minimum, most often a spurious one, and unlearns it a little. Press space
  and ↑, and watch the memories come out from under them.
source: Hopfield, Feinstein and Palmer (1983)
view: training
seed: 1
patterns: {type: random, size: 200, count: 60}
weights: {type: unlearning, dreams: 3000, rate: 0.01}
expect: {overlap: {min: 0.995}, training.stable: {min: 55}}
