title: A memory imprinted by input
topic: Networks that change
description: >
  The weights start at zero, and know nothing of the Q. An input holds the Q for 20 sweeps, while
  Hebb's rule learns it: press i to see the weights. Then the input ends, 30% of the units are
  flipped, and the Q comes back by itself.
source: Hopfield (1982), for Hebb's rule as a change of the weights in time
seed: 1
patterns: {type: builtin, name: alphabet, select: [Q]}
weights: {type: blank, shape: [20, 16]}
cue: {random: true, target: Q}
input: {type: pattern, pattern: Q, until: 20}
plasticity: {type: hebb, rate: 0.1, decay: 0.05}
damage: {type: flip-units, fraction: 0.3, at: 23}
monitors: [stability]
stop: {max_sweeps: 28}
expect: {outcome: recalled, errors: 0, monitors.stability.all: true}
