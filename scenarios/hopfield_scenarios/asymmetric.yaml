title: Asymmetric weights never settle
topic: Small enough to follow by hand
description: >
  The first unit copies the second, and the second contradicts the first. No state suits both,
  so there is no fixed point and no Lyapunov function, even one update at a time.
source: MacKay, Information Theory, Inference, and Learning Algorithms, ch. 42
view: network
seed: 1
weights: {type: matrix, values: [[0, 1], [-1, 0]]}
scheduler: sequential
cue: {state: [1, 1]}
monitors: [lyapunov]
expect: {stopped: cycle, outcome: unsettled, monitors.lyapunov.function: null}
