title: Every unit drifts at once
topic: Continuous units
description: >
  There are no turns: each unit drifts towards the tanh of its field. Watch the picture go grey
  where it is in doubt, while the free energy glides down.
source: MacKay, Information Theory, Inference, and Learning Algorithms, equation 42.17
seed: 1
patterns: {type: builtin, name: haykin-digits}
units: {type: tanh, gain: 8}
scheduler: {type: continuous-time, dt: 0.1}
cue: {pattern: 6, flip: 0.2}
monitors: [lyapunov]
expect:
  outcome: recalled
  monitors.lyapunov: {function: free-energy, violations: 0}
