"""The contract for each kind of component, the hooks, and the registry that joins them."""
