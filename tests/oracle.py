"""The textbook formulas in plain NumPy, against which the compiled loop is held."""

from itertools import product

import numpy as np

TIE = 1e-12  # far below any field of the small test networks that is not exactly zero


def hebb(patterns, diagonal=False):
    """Σ ξᵢ ξⱼ in whole numbers, before any scale."""
    patterns = np.asarray(patterns, np.int64)
    sums = patterns.T @ patterns
    return sums if diagonal else sums - np.diag(sums.diagonal())


def energy(weights, state, bias=0.0):
    return -0.5 * state @ weights @ state - np.sum(bias * state)


def sign(field):
    return np.where(field >= -TIE, 1.0, -1.0)


def all_states(size):
    return np.array(list(product([-1, 1], repeat=size)))


def fixed_points(weights, bias=0.0):
    states = all_states(len(weights))
    return states[(sign(states @ weights.T + bias) == states).all(axis=1)]


class Textbook:
    """A network that works out every field afresh. NaN in the cue is unknown."""

    def __init__(self, weights, bias, cue):
        self.weights, self.bias = weights, bias
        self.state = np.nan_to_num(np.array(cue, float))
        self.frozen = np.zeros(len(weights), bool)

    @property
    def fields(self):
        return self.weights @ self.state + self.bias

    @property
    def energy(self):
        return energy(self.weights, self.state, self.bias)

    def update(self, units, rule):
        """Update `units` together. Gives a row of old, new, field and energy for each."""
        old, fields = self.state[units], self.fields[units]
        self.state[units] = new = np.where(self.frozen[units], old, rule(fields))
        return np.column_stack([old, new, fields, np.full(len(units), self.energy)])
