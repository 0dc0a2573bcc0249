title: Continuous units at low gain
topic: Continuous units
description: >
  With a gain below one over the largest eigenvalue of the weights, entropy wins. The only
  minimum of the free energy is all grey, and every cue fades to it.
source: Hopfield (1984), but one unit at a time, as in MacKay, ch. 42
seed: 1
patterns: {type: builtin, name: haykin-digits}
units: {type: tanh, gain: 0.4}
cue: {pattern: 6, flip: 0.2}
monitors: [lyapunov]
expect:
  outcome: faded
  monitors.lyapunov: {function: free-energy, violations: 0}
