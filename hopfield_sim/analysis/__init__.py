"""Reading a state, or a network, against the stored patterns."""
