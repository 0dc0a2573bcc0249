title: A corrupted 9 ends in a spurious state
topic: Energy and spurious states
description: >
  The energy falls as it should, but into a minimum that nobody stored. It is six pixels from
  the 9, and is exactly a mixture of three digits.
source: Haykin, Neural Networks, 2nd ed., ch. 14, after Lippmann (1987)
seed: 1
patterns: {type: builtin, name: haykin-digits}
cue:
  target: 9
  # This start is constructed to give the published energies; it is not the published picture.
  state: |
    .....#####
    .#..######
    ....#...##
    ..#.#####.
    ..#..#..#.
    ...####.##
    .#.#.####.
    ..#.....##
    #..#....##
    #...#...##
    ....#.####
    ###.##.###
scheduler:
  type: scripted
  order: [43, 11, 63, 44, 97, 110, 49, 80, 94, 64, 14, 53, 61, 32, 36, 90, 57, 83, 42, 27, 111, 47,
          87, 25, 72, 69, 39, 116, 105]
  then: sequential
monitors: [lyapunov]
expect:
  start_energy: -28.27
  energy: -84.93
  outcome: mixture
  mixture: {3: 1, 6: -1, 9: 1}
  errors: 6
