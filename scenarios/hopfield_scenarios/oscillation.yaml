title: Synchronous updates can oscillate
topic: Small enough to follow by hand
description: >
  Two units each copy the other. Updated together they swap for ever, and only a function of two
  steps is sure not to rise. Change the scheduler to sequential and they agree at once.
source: Goles and Olivos (1980); Goles-Chacc, Fogelman-Soulié and Pellegrin (1985)
view: network
seed: 1
weights: {type: matrix, values: [[0, 1], [1, 0]]}
scheduler: synchronous
cue: {state: [1, -1]}
monitors: [lyapunov]
expect: {stopped: cycle, period: 2, monitors.lyapunov.function: two-step}
