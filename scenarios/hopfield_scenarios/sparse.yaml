title: Sparse patterns need a threshold
topic: Capacity
description: >
  One unit in ten is on. Under the covariance rule a stored unit has a field near 0.9 if on, and
  near −0.1 if off. A threshold between them holds a load of 0.2, more than unbiased patterns
  allow.
source: Tsodyks and Feigel'man (1988)
seed: 1
patterns: {type: random, size: 1000, load: 0.2, activity: 0.1}
weights: covariance
units: zero-one
cue: {flip: 0.01}
stop: {max_sweeps: 50}
networks: 4
trials: 25
vary:
  units.threshold: {from: 0, to: 1, step: 0.1}
expect:
  - {where: {units.threshold: 0.4}, recalled: {min: 0.8}}
  - {where: {units.threshold: 0}, recalled: {max: 0.05}}
  - {where: {units.threshold: 1}, recalled: {max: 0.05}}
