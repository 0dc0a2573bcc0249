"""The clock, the agenda, the events and the compiled update loop."""
