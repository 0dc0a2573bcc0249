"""States as grids of pixels."""
