import numpy as np

from hopfield_plugins.units import below_exp


def test_the_bounds_that_skip_exp_never_change_the_answer():
    for x in np.geomspace(1e-3, 600, 400):
        for factor in 0.5, 0.999, 1 - 1e-9, 1 + 1e-9, 1.001, 2:
            assert below_exp(factor * np.exp(-x), x) == (factor < 1)
