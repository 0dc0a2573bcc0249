title: Three units, two memories
topic: Small enough to follow by hand
description: >
  Small enough to follow by hand: the weights are ±2/3. Only the first unit of the cue
  disagrees with its field, and one flip restores the memory.
source: Haykin, Neural Networks, 2nd ed., ch. 14, after Lippmann (1987)
view: network
seed: 1
patterns:
  type: inline
  values:
    a: [-1, 1, -1]
    b: [1, -1, 1]
scheduler: sequential
cue: {state: [-1, -1, 1], target: b}
expect: {outcome: recalled, state: [1, -1, 1], energy: -2}
