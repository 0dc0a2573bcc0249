title: Training the weights
description: >
  Hebb's rule sets the weights in one step, and holds little. Here they are trained instead: the
  error surface, six ways down it, overfitting, and four remedies.
steps:
  - title: The error surface
    scenario: error-surface
    set: {weights.optimizer.rate: 0.1}
    say: >
      To train a network, measure how badly each unit is predicted by the others, and lower that
      loss. These are its contours over two of the weights, with the lowest point at ×. Press → a
      few times: each step follows the slope, or gradient, straight downhill.

  - title: The optimal rate
    scenario: optimal-rate
    say: >
      A step is the gradient times a rate. Along one weight the loss is nearly a parabola, and a
      rate of 1/curvature lands at its bottom. Half of that falls short, and twice it crosses to the
      other side. Press → once: one step all but reaches the minimum.

  - title: Gradient descent
    scenario: error-surface
    say: >
      With two weights no one rate suits both directions. Press space: at 0.55 descent zigzags
      across the valley, and takes 30 steps. At 0.1 it crept, and took 100. Press ] twice for a rate
      at which it never settles, and = for the optimal one at each step.

  - title: Momentum
    scenario: error-surface
    set: {weights.optimizer: {type: momentum, rate: 0.1, momentum: 0.5}}
    say: >
      Momentum keeps a share of the last step, here a half. Steps across the valley cancel, and
      those along it add up. Press space. The rate is the timid 0.1 again, but it takes 33 steps in
      place of 100.

  - title: A variable rate
    scenario: error-surface
    set: {weights.optimizer: {type: variable-rate, rate: 0.1}}
    say: >
      Or let the rate find itself: raise it by a tenth after a step that helps, and halve it after
      one that does not, which is taken back. Press → and read the size of each step below the
      chart. From the same 0.1, it needs 23 steps.

  - title: Line searches
    scenario: error-surface
    set: {weights.optimizer: line-search}
    say: >
      A line search needs no rate. It tries several points along the gradient, and goes to the
      lowest. Press → to see the points that it tried. Each new direction is at right angles to the
      last, so it still zigzags, for 14 steps.

  - title: Conjugate gradient
    scenario: error-surface
    set: {weights.optimizer: conjugate-gradient}
    say: >
      Conjugate gradient bends each new direction so that it does not undo the last search. On a
      perfect bowl, two weights would take two steps. Press → and count: this one takes 5.

  - title: Nelder–Mead
    scenario: error-surface
    set: {weights.optimizer: nelder-mead}
    say: >
      This method uses no gradient at all. It keeps a triangle of points, and reflects the worst
      through the other two, stretching or shrinking as it goes. Press space: it tumbles down in 30
      steps. With hundreds of weights it is hopeless.

  - title: All 300 weights
    scenario: optimizers
    say: >
      Now every weight is trained, and each curve is one optimiser. All reach the same loss, 5.52.
      Newton's method knows the whole curvature, and takes the fewest steps; L-BFGS estimates it.
      Momentum of 0.9 overshoots, and takes the most. The key “z” shows more.

  - title: What Hebb's rule cannot hold
    scenario: overloaded
    view: memories
    say: >
      Was it worth it? These six patterns overload 25 units under Hebb's rule. Above is each memory,
      and below is where a run from it ends. Only the J stays.

  - title: The letters, rescued
    scenario: rescued
    say: >
      These are the same six, with trained weights. Press space, and watch each ✗ turn to ✓ as the
      loss falls. Then press “a”: all six stay.

  - title: Overfitting
    scenario: early-stopping
    set: {weights: {type: gradient, decay: 0.03}}
    say: >
      Now the network never sees the letters, only ten noisy copies of each. Press the End key. Its
      loss for each unit on those copies falls and falls. That on fresh copies, held out, turns and
      climbs to 1.7, far worse than the 0.69 of no weights at all. It has learned the noise.

  - title: "First remedy: fewer hidden units"
    scenario: early-stopping
    set: {weights: {type: gradient, decay: 0.03, hidden: 4, optimizer: newton}}
    say: >
      Give it less room to learn noise in. Here the units reach each other only through four extra,
      hidden ones: 100 weights in place of 300. Press space. The held-out loss stays near 0.5. The
      price is that only two of the letters are stable.

  - title: "Second remedy: weight decay"
    scenario: early-stopping
    set: {weights: {type: gradient, decay: 10}}
    say: >
      Fitting noise takes large weights, so add a cost for their squares: here a decay of 10. Press
      space. The held-out loss stays down, at 0.41, and all six letters are stable. But somebody had
      to choose that 10.

  - title: "Third remedy: early stopping"
    scenario: early-stopping
    say: >
      The network learns the letters first, and their noise later. So set a fifth of the copies
      aside, and keep the weights that did best on those. Press space. It keeps iteration 3, with a
      loss of 0.40 on the fresh, held-out copies, and all six letters stable.

  - title: "Fourth remedy: the evidence"
    scenario: early-stopping
    set: {weights: {type: gradient, decay: evidence}}
    say: >
      Or let the data choose the decay. Train, count the weights that the data really determine,
      divide that by the sum of their squares, and train again with that decay. Press the End key.
      It settles near 3.3, for a held-out loss of 0.45.

  - title: The remedies side by side
    scenario: overfitting
    say: >
      Each curve is the held-out loss of one method. With no remedy, or with 25 hidden units, it
      ends above 1. Decay, the evidence and four hidden units stay below 0.55, and early stopping
      goes back there. Scroll the table with ↓.
