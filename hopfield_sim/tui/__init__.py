"""The terminal UI. It shows frames and sends commands, and simulates nothing."""
