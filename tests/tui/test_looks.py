"""Snapshots of the main screens. After a change, look, and run `pytest --snapshot-update`."""

import re

import pytest

from hopfield_sim.tui.app import HopfieldApp
from networks import load_point

SMALL, LARGE = (80, 24), (200, 60)
SCREENS = {
    "cue": (SMALL, [], "Press space"),
    "large": (LARGE, ["pagedown", "n", "."], "Commands"),
    "light": (SMALL, ["ctrl+t", "end"], "Recalled"),
    "no-colour": (SMALL, ["k", "."], "kill-units"),
    "weights": (SMALL, ["x", "i"], "scaled down"),
    "form": (SMALL, ["d"], "every"),
    "help": (SMALL, ["?"], "Play or pause"),
    "gallery": (SMALL, ["escape"], "28 pages"),
    "network": (SMALL, ["right"], "4/3 → +1", "three-units"),
    "basins": (SMALL, ["right", "v"], "All 8 states", "three-units"),
    "slice": (SMALL, ["pagedown"], "Only a slice", "valleys"),
    "training": (SMALL, ["pagedown"], "kept: 3", "early-stopping"),
    "surface": (SMALL, ["right"] * 4, "iteration 4:", "error-surface"),
    "experiment": (SMALL, [], "100 of 100 trials", "random-weights"),
    "words": (SMALL, [], "moscow---::", "capitals"),
    "memories": (SMALL, ["a"], "Unchanged: 1 of 6", "overloaded"),
    "blank": (SMALL, ["shift+down", "shift+right"], "m Store", "blank"),
    "roomy": ((160, 48), ["end"], "Recalled"),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_a_screen_looks_as_it_did(screen, snap_compare, make_app, user_of, monkeypatch):
    size, keys, last_to_appear, *bundled = SCREENS[screen]
    if screen == "no-colour":
        monkeypatch.setenv("NO_COLOR", "1")

    async def act(pilot):
        user = user_of(pilot)
        await user.settle()
        await user.press(*keys)
        await user.sees(last_to_appear)
        await user.sees("close" if screen == "help" else "Quit")
        await user.settle()

    app = HopfieldApp(load_point(*bundled)) if bundled else make_app()
    export, remote_fonts = app.export_screenshot, re.compile(r"@font-face \{.*?\}", re.S)
    app.export_screenshot = lambda **how: remote_fonts.sub("", export(**how))
    assert snap_compare(app, terminal_size=size, run_before=act)
