title: A picture freezes out of the noise
topic: Networks on graphs
description: >
  Each unit knows only its four neighbours. The lattice starts hot, and cools through Onsager's
  T = 2.269 at time 300. Specks join into islands, and islands into continents of the picture and
  of its negative. From time 600 a growing input sides with the picture.
source: Onsager (1944)
seed: 1
patterns: {type: file, path: moon.png}
connectivity: {type: lattice, periodic: false}
weights: {type: hebb, scale: 1}
units: {type: glauber, temperature: {from: 3, to: 1.54, over: 600}}
input: {type: pattern, pattern: 0, strength: {from: 0, to: 0.4, over: 300}, at: 600}
cue: {random: true, target: 0}
stop: {max_sweeps: 1000}
expect: {overlap: {min: 0.95}}
