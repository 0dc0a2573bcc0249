title: Continuous units at high gain
topic: Continuous units
description: >
  Steep tanh units act almost as binary ones, and the 6 returns. It is now the free energy that
  never rises: the energy, less an entropy that favours shades of grey.
source: Hopfield (1984), but one unit at a time, as in MacKay, ch. 42
seed: 1
patterns: {type: builtin, name: haykin-digits}
units: {type: tanh, gain: 8}
cue: {pattern: 6, flip: 0.2}
monitors: [lyapunov]
expect:
  outcome: recalled
  monitors.lyapunov: {function: free-energy, violations: 0}
