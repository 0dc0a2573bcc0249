"""Views of a recall and of training."""

from collections.abc import Callable

import hopfield_sim as hs
from hopfield_plugins.views.landscape import Landscape
from hopfield_plugins.views.memories import Memories
from hopfield_plugins.views.network import Network
from hopfield_plugins.views.state import State
from hopfield_plugins.views.training import Training


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(State, Network, Landscape, Training, Memories)
