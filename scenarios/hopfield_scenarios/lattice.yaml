title: A picture freezes out of the noise
topic: Networks on graphs
description: >
  Each unit knows only its four neighbours. The lattice starts hot, and cools through Onsager's
  T = 2.269 at time 250. Specks join into islands, and islands into continents of the picture and
  of its negative. Most often one side then swallows the other. Press space, and + to hurry it.
source: Onsager (1944)
seed: 1
patterns: {type: file, path: moon.png}
connectivity: {type: lattice, periodic: false}
weights: {type: hebb, scale: 1}
units: {type: glauber, temperature: {from: 3, to: 1.25, over: 600}}
cue: {random: true}
monitors: [{type: moments, after: 2500}]
stop: {max_sweeps: 3000}
expect:
  monitors.moments.energy: {max: -1.87}  # Perfect order is −1.96, and one border costs 0.04.
