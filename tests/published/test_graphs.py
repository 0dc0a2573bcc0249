"""Dilution, the square lattice and two layers, against their published figures."""

import pytest

import hopfield_sim as hs
from hopfield_plugins.graphs.theories import Dilution, Onsager, TwoLayers
from networks import load_point


def test_the_equations_give_the_published_figures():
    assert hs.theory.diluted_overlap(19 / 50) == pytest.approx(0.812, abs=1e-3)  # P = 20
    assert hs.theory.diluted_overlap(0.636) > 0 == hs.theory.diluted_overlap(0.637)
    assert hs.theory.lattice_order(2) == pytest.approx(0.911319, abs=1e-6)
    assert hs.theory.lattice_order(2.269184) > 0 == hs.theory.lattice_order(2.269186)
    energies = [hs.theory.lattice_energy(t) for t in (0, 2, 2.269185314, 3)]
    assert energies == pytest.approx([-2, -1.745565, -(2**0.5), -0.817310], abs=1e-6)


def test_two_layers_hold_a_fifth_of_a_layer():
    scenario = {
        "patterns": {"type": "random", "size": 2000},
        "connectivity": {"type": "layers", "sizes": [1000, 1000]},
        "trials": 10,
        "seed": 1,
        "vary": {"patterns.count": [160, 280]},
    }
    below, above = hs.run(scenario, jobs=1).summary
    assert below["overlap"] > 0.95 > 0.7 > above["overlap"]
    margin = TwoLayers().margin(load_point(scenario).scenario, "overlap")
    assert margin == pytest.approx(0.04, abs=1e-3)


@pytest.mark.parametrize(
    ("theory", "name", "measure", "other"),
    [
        (Dilution, "dilution", "overlap", {"connectivity.symmetric": True}),
        (Dilution, "dilution", "overlap", {"connectivity": None}),
        (Onsager, "onsager", "monitors.moments.order", {"connectivity.radius": 2}),
        (Onsager, "onsager", "monitors.moments.order", {"patterns.count": 2}),
    ],
)
def test_a_theory_keeps_to_its_graph(theory, name, measure, other):
    assert theory().predict(load_point(name).scenario, measure) > 0.9
    assert theory().predict(load_point(name, settings=other).scenario, measure) is None
