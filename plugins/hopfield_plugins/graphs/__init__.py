"""Connectivity: graphs that are drawn or read, and their theory."""

from collections.abc import Callable

import hopfield_sim as hs
from hopfield_plugins.graphs import theories
from hopfield_plugins.graphs.files import FileGraph
from hopfield_plugins.graphs.random import RandomGraph, SmallWorld
from hopfield_plugins.graphs.regular import Lattice, Layers


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(RandomGraph, Lattice, SmallWorld, Layers, FileGraph)
    register(theories.Dilution, theories.Onsager, theories.TwoLayers)
