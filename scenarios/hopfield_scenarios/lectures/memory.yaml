title: How a network remembers
description: >
  From three units that you can follow by hand to the capacity of a thousand: how weights store
  patterns, why recall runs downhill, and the ways in which it fails.
steps:
  - title: A memory that is found by its content
    scenario: haykin-digits
    say: >
      A computer finds a memory by its address. This network finds one from a damaged copy of it,
      the cue. It holds the eight pictures on the right, and its cue is a 6 with 30 wrong pixels, in
      red. Press space and watch the 6 return. Then press > for the next page.

  - title: Units, weights and the sign rule
    scenario: three-units
    say: >
      A unit is +1 or −1. Two units share one weight, the same both ways. To update a unit, add up
      weight × state over the others: that is its field. It takes the sign of its field. Press → and
      follow the sum: unit 0 has a field of 4/3, so it turns to +1.

  - title: The weights are outer products
    scenario: three-units
    say: >
      The memories are a = (−1, +1, −1) and b, its opposite. Each adds 1/3 to the weight of two
      units that agree in it, and −1/3 if they differ. Press “o” to add them up one at a time. Every
      weight ends at ±2/3.

  - title: Three units by hand
    scenario: three-units
    set: {cue.state: [1, 1, 1]}
    say: >
      Now the state is (+1, +1, +1). Work out the field of unit 0 from its row of W, then press → to
      check. It is 0, and a tie gives +1. Press → twice more: unit 1 turns, and the state is memory
      b.

  - title: Updating together can oscillate
    scenario: oscillation
    say: >
      These two units each copy the other. Here they update together, from the same old state:
      synchronous updates. Press space. They swap for ever, in a cycle of two steps. Space pauses
      them.

  - title: Updating in turn settles
    scenario: oscillation
    set: {scheduler: sequential}
    say: >
      The same two units now take turns: asynchronous updates. Press space. The first copies the
      second, and then neither has a reason to move. With symmetric weights, none from a unit to
      itself, and one update at a time, every network comes to rest.

  - title: The energy only falls
    scenario: haykin-digits
    say: >
      Give each state the energy E = −½ Σ wᵢⱼ sᵢ sⱼ. A unit that turns to follow its field lowers E
      by twice the field's size, so E never rises, and the run must stop. The full-stop key goes to
      the next change, and the comma key back. Then press space: E falls to −90.47.

  - title: Basins of attraction
    scenario: three-units
    view: landscape
    say: >
      Here are all eight states of the three units, each at its energy. The two memories lie lowest,
      at −2. The states that slide down to a memory are its basin. Press → to slide into b.

  - title: Each memory has a valley
    scenario: valleys
    say: >
      With 120 units we can only draw a slice through the energy: from a noisy 3, in the middle, to
      the two memories most like it. The table has the energy of each digit. Press space. The run
      goes down its own side of the ridge, to the 3 at −86.60.

  - title: Eight digits, all stable
    scenario: haykin-digits
    view: memories
    say: >
      A memory is stable if a run that starts from it stays there. Above are the digits of Haykin's
      textbook, and below is where each one ends: all eight stay. The key “a” goes between this view
      and the run.

  - title: A right recall
    scenario: trace-right
    say: >
      The next three pages retrace runs from that book. This is a corrupted 6, at an energy of
      −10.27. Press space, and watch the bars on the right. They are overlaps: 1 for the same
      picture, 0 for an unrelated one. That of the 6 grows to 1.

  - title: A spurious recall
    scenario: trace-spurious
    say: >
      This is a corrupted 9. Press space. The energy falls as it should, but the run stops six
      pixels from the 9, in a minimum that nobody stored: a spurious state, which mixes three
      digits. At −84.93 it is even lower than the 9 itself, at −83.13.

  - title: A wrong recall
    scenario: trace-wrong
    say: >
      This is a corrupted 2. Press space. Every change goes downhill, and the run ends at the 6: the
      deepest minimum of the eight, with much of the outline of the 2. The red marks compare it with
      the 2. The key “h” hides them, and brings them back.

  - title: Completing a memory
    scenario: capitals
    say: >
      Any part of a memory can call up the rest. This network stores nine capitals with their
      countries, as 24 units for each letter. It is told “moscow”, and each : is unknown. Press
      space, and it fills in “russia”.

  - title: Correcting a memory
    scenario: capitals-spelling
    say: >
      Now nothing is unknown, but some letters are wrong, and the network is not told which. Press
      space. The right letters outvote the wrong ones, and the line becomes “edinburgh-scotland”.

  - title: Five memories in 25 units
    scenario: overloaded
    view: memories
    set: {patterns.select: [D, J, C, M, checker]}
    say: >
      How much fits? In the field of a unit, every other memory is noise. These are the patterns of
      MacKay's textbook, and 25 units still hold all five. Turn the page to add a sixth.

  - title: One memory too many
    scenario: overloaded
    view: memories
    say: >
      The S does not merely fail to stick: it ruins the others. Only the J stays, and the rest fall
      into two spurious states. Press “a”, then space, to watch the network walk away from a perfect
      D.

  - title: "Spurious states: the negative"
    scenario: reversed
    say: >
      There are three kinds of minima that nobody stored. The first comes free: turning every unit
      over leaves the energy as it was. This 3 has most of its pixels flipped. Press space. It ends
      as its own negative, with an overlap of −1 and the 3's own energy, −86.60.

  - title: "Spurious states: mixtures"
    scenario: mixture
    say: >
      The second kind is a majority vote of an odd number of memories. This is the vote of three
      random ones, with some noise. Press space. The noise is corrected, but the three overlaps stay
      near one half.

  - title: "Spurious states: spin glass"
    scenario: mixture
    set: {patterns.count: 100, cue: {random: true}}
    say: >
      The third kind is like no memory at all. With 100 patterns in 576 units such minima are
      everywhere. The End key runs flat out. From a random start the run comes to rest with every
      overlap well below one half. The key “c” gives another start.

  - title: The capacity is 0.138 N
    scenario: capacity
    say: >
      This experiment stores P random patterns in N = 1,000 units, and starts from each. The overlap
      at the end stays near 1 up to a load P/N of about 0.138, and then collapses, as the theory
      says. To watch a trial, choose a load with ↓ and press enter.

  - title: Perfect recall ends at N/(4 ln N)
    scenario: perfect-recall
    say: >
      Long before that collapse, single units go wrong. If every unit of every pattern must be
      stable, only about N/(4 ln N) patterns fit: 36 in 1,000 units. Notice that nearly all networks
      hold 36, and next to none hold 76.

  - title: Continuous units
    scenario: high-gain
    say: >
      A unit may also take any value from −1 to 1: tanh(gain × field). At this gain of 8 it is
      almost a sign unit. Press space, and the 6 returns. Then lower the gain with [ ten times, and
      press space again: the 6 is still there, but pale.

  - title: Too little gain
    scenario: low-gain
    say: >
      At a gain of 0.4 each unit answers its field too weakly to keep the others going. Press space:
      the picture fades to grey, as it would from any cue. Raise the gain with ] four times, restart
      with “r” and play: the memory is back.

  - title: Lyapunov functions
    scenario: continuous-time
    set: {units.gain: 0.8, cue.flip: 0}
    say: >
      A function that the dynamics can never raise is a Lyapunov function. For sign units it was the
      energy. For tanh units it is the free energy, which also rewards shades of grey. Press space.
      As this perfect 6 pales, its energy rises, but the dashed Lyapunov curve only falls.

  - title: No symmetry, no guarantee
    scenario: asymmetric
    say: >
      Both of those functions need symmetric weights. Here the first unit copies the second, and the
      second contradicts the first. Press space. They take turns, and still never settle: no state
      suits them both.

  - title: Brain damage
    scenario: brain-damage
    set: {cue: {pattern: J, flip_count: 4}}
    say: >
      No one weight holds a memory. Here 26 of the 300 are deleted, and the J has four wrong pixels.
      Press space: it is still recalled. The key “x” cuts a tenth of the weights, and “n” adds
      noise. Press those two and space, again and again. A memory marked ✗ is no longer stable.

  - title: Your turn
    scenario: blank
    say: >
      Draw a letter with the mouse, or with shift and the arrows, and store it with “m”. Press
      delete, and do two more. Then add noise with “n”, and recall with space. If one does not hold,
      capital L finds a better rule. The lecture “training” goes on from there.
