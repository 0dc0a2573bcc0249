"""The built-in components. They use only the names that `hopfield_sim` gives a third party."""
