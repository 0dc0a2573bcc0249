title: Three patterns in eight units
topic: Small enough to follow by hand
description: >
  Small enough to try every state: hopfield-sim attractors kth-attractors finds 6 stable ones,
  the patterns and their negatives. With --set weights.diagonal=true there are 14.
source: KTH course DD2437, the exercise on Hopfield networks
view: landscape
seed: 1
patterns:
  type: inline
  values:
    x1: [-1, -1, 1, -1, 1, -1, -1, 1]
    x2: [-1, -1, -1, -1, -1, 1, -1, -1]
    x3: [-1, 1, 1, -1, -1, 1, -1, 1]
expect: {exact: 1}
