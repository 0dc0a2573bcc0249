title: A published recall, update by update
topic: Recall
description: >
  The first 14 updates follow the published order, and give the published energies: try --trace.
  Then the units take turns until the 6 is back.
source: Haykin, Neural Networks, 2nd ed., ch. 14, after Lippmann (1987)
seed: 1
patterns: {type: builtin, name: haykin-digits}
cue:
  target: 6
  # This start is constructed to give the published energies; it is not the published picture.
  state: |
    .#..#...#.
    #.####....
    .##...##..
    ##......##
    #......##.
    .#####..#.
    ######...#
    #....#..##
    .#.###....
    #..###.###
    #.##.#..#.
    ###..##...
scheduler:
  type: scripted
  order: [39, 38, 80, 97, 79, 11, 113, 114, 48, 116, 2, 47, 5, 78]
  then: sequential
monitors: [lyapunov]
expect:
  start_energy: -10.27
  energy: -90.47
  outcome: recalled
