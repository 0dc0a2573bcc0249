title: A corrupted 2 ends at 6
topic: Energy and spurious states
description: >
  Every update goes downhill, and the network still finds the wrong memory. The 6 has the
  deepest minimum of the eight, and shares much of its outline with the 2.
source: Haykin, Neural Networks, 2nd ed., ch. 14, after Lippmann (1987)
seed: 1
patterns: {type: builtin, name: haykin-digits}
cue:
  target: 2
  # This start is constructed to give the published energies; it is not the published picture.
  state: |
    #####.##..
    ########..
    #.#..###..
    ..#...##..
    ...##.##..
    ######.#..
    ####.#.##.
    #.........
    .#...##...
    .##..#...#
    ##..##...#
    .#.###.##.
scheduler:
  type: scripted
  order: [96, 16, 57, 44, 17, 99, 6, 102, 80, 67, 85, 118, 32, 86]
  then: sequential
monitors: [lyapunov]
expect:
  start_energy: -22.07
  energy: -90.47
  outcome: wrong-pattern
  nearest: 6
