"""Stochastic units against exact distributions: Boltzmann's, and that of Little (1974)."""

import numpy as np
import pytest
from scipy.stats import chisquare

import oracle
from networks import from_matrix, plugin

WEIGHTS = np.array([[0.9, 0.5, -0.3], [0.5, -0.6, 0.2], [-0.3, 0.2, 0.4]])
BIAS = np.array([0.2, -0.1, 0.3])
STATES = oracle.all_states(3)
TEMPERATURE = 1.2
SAMPLES, APART = 8000, 40  # sweeps between samples, enough to make them independent


def assert_samples_follow(weights, units, scheduler):
    changes = []
    watcher = plugin(
        on_updates=lambda batch: changes.append((batch.new - batch.old) / 2 * (4 >> batch.unit))
    )
    from_matrix(WEIGHTS, BIAS).recall(
        STATES[0],
        units={"type": units, "temperature": TEMPERATURE},
        scheduler=scheduler,
        max_sweeps=SAMPLES * APART,
        plugins=[watcher],
        seed=0,
    )
    visited = np.concatenate(changes).cumsum().astype(int)[3 * APART - 1 :: 3 * APART]
    expected = SAMPLES * weights / weights.sum()
    assert chisquare(np.bincount(visited, minlength=8), expected).pvalue > 1e-4


@pytest.mark.parametrize("units", ["glauber", "metropolis"])
@pytest.mark.parametrize("scheduler", ["sequential", "random-order", "random", "poisson"])
def test_one_update_at_a_time_gives_the_boltzmann_distribution(units, scheduler):
    energies = np.array([oracle.energy(WEIGHTS, state, BIAS) for state in STATES])
    assert_samples_follow(np.exp(-energies / TEMPERATURE), units, scheduler)


def test_synchronous_glauber_units_give_littles_distribution():
    """exp(b·s/T) Π cosh(aᵢ/T), as found by Peretto (1984)."""
    fields = STATES @ (WEIGHTS - np.diag(WEIGHTS.diagonal())) + BIAS
    weights = np.exp(STATES @ BIAS / TEMPERATURE) * np.cosh(fields / TEMPERATURE).prod(axis=1)
    assert_samples_follow(weights, "glauber", "synchronous")
