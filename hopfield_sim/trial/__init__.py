"""Running trials: a network, its dynamics and a cue become a simulation, and then a result."""
