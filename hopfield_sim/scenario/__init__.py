"""From a YAML file to a validated description, and from that to networks and cues."""
