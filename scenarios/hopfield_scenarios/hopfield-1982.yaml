title: Hopfield's own experiment
topic: Capacity
description: >
  Ten memories in 100 units of 0 and 1. The paper found about 0.6 of them free of errors. Units
  of ±1 get twice the signal from the same weights: try --set units=sign.
source: Hopfield (1982)
seed: 1
patterns: {type: random, size: 100, count: 10}
units: zero-one
scheduler: random
networks: 200
expect: {exact: {min: 0.53, max: 0.65}}
