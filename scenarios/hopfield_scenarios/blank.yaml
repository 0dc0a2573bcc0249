title: Draw your own
description: >
  Draw with the mouse, or with the arrows and enter; shift and an arrow draws a line. Press m to
  store the picture, and delete to begin the next. Then add noise with n, and recall with space.
source: Hopfield (1982)
seed: 1
weights: {type: blank, shape: [8, 8]}
expect: {energy: 0}
