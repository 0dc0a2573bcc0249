"""Running all the trials of a scenario, and collecting their rows."""
