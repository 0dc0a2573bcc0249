"""The blank page, and that no key loses a drawing unasked."""

from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np
import pytest

from commands import cli
from hopfield_sim.experiment.experiment import load_experiment
from hopfield_sim.scenario.loading import blank_page
from hopfield_sim.session.session import Session
from hopfield_sim.tui.app import HopfieldApp
from hopfield_sim.tui.screens.bindings import GROUPS
from hopfield_sim.tui.screens.dialogs import Dialog
from hopfield_sim.tui.screens.gallery import Gallery
from networks import load_point

ELL = [*["shift+down"] * 4, *["shift+right"] * 3]
LETTERS = {
    "E": "####. #.... ###.. #.... ####.",
    "F": "####. #.... ###.. #.... #....",
    "P": "####. #..#. ####. #.... #....",
}


@pytest.fixture
def blank(user_of):
    @asynccontextmanager
    async def blank(size="8x8"):
        app = HopfieldApp(load_experiment(blank_page(size)).first)
        async with app.run_test(notifications=True) as pilot:
            await (user := user_of(pilot)).settle()
            yield user

    return blank


async def store(user, name, rows):
    units = np.flatnonzero([cell == "#" for cell in rows.replace(" ", "")])
    await user.press("delete")
    user.run.send_drawing(lambda session: session.paint(units, True))
    await user.press("m")
    await user.answer(name)


async def test_a_drawing_is_stored_made_noisy_and_recalled(blank):
    async with blank("8x6") as user:
        for words in "m Store", "del Clear", "n Noise", "space Recall":
            await user.sees(words)
        await user.press(*ELL, "space")
        drawn = user.sim.state.copy()
        assert np.flatnonzero(drawn > 0).tolist() == [0, 6, 12, 18, 24, 25, 26, 27]
        assert "Nothing is stored" in user.messages
        await user.press("m", "enter", "n")
        await user.sees("5 wrong")
        await user.press("end")
        assert np.array_equal(user.sim.state, drawn)
        await user.press("m", "enter")
        assert "stored already, as new-1" in user.messages
        await user.press("f", "enter", "down", "enter")
        assert user.sim.patterns is None


async def test_drawings_that_are_not_stable_get_a_reason_and_a_rule(blank):
    async with blank("5x5") as user:
        for name, rows in LETTERS.items():
            await store(user, name, rows)
        assert "correlated" in user.messages
        assert "Press capital L to learn by projection" in user.messages
        await user.sees("L Hold all")
        await user.press("L")
        assert user.sim.stable_patterns() == [*LETTERS]
        await user.until(lambda: "L Hold all" not in user.text)


async def test_drawings_one_pixel_apart_are_held_too(blank):
    async with blank("5x5") as user:
        await store(user, "F", LETTERS["F"])
        await store(user, "f", LETTERS["F"][:-1] + "#")
        await user.press("L")
        assert user.sim.stable_patterns() == ["F", "f"]
        await user.press("delete", *ELL, "m", "enter", "n", "end")
        assert (user.sim.result.outcome, len(user.sim.stable_patterns())) == ("recalled", 3)


async def test_a_rule_can_be_chosen_before_anything_is_stored(blank):
    async with blank() as user:
        await user.press("l")
        await user.fill("storkey")
        await user.press(*ELL, "m", "enter")
        assert user.sim.simulator.model.learning_rule.type == "storkey"


KEYS = [binding.key.split(",")[0] for keys in GROUPS.values() for binding in keys]


@pytest.mark.parametrize("stored", [False, True], ids=["painted", "stored"])
async def test_no_key_loses_a_drawing_without_asking(using, stored):
    """After any key, and a "no" to what it asks, a restart finds the drawing."""
    async with using() as user:
        await user.press("pagedown", "p", *ELL, "p")
        drawn = user.sim.state.copy()
        await user.press(*["m", "enter"] * stored)
        for key in [*KEYS, "q", "ctrl+c"]:
            user.app.clear_notifications()
            await user.press(key)
            if user.app.screen is not user.run:
                await user.press("escape")
            user.run.set_focus(None)
            await user.press("left", "r")
            kept = user.sim.patterns.compact[-1] if stored else user.sim.state
            assert np.array_equal(kept, drawn), key


@pytest.mark.parametrize("hiding", [["n"], ["end"]], ids=["noise", "recall"])
@pytest.mark.parametrize(
    "keys", ["p enter", "m enter", "w enter q", "delete", "f enter"], ids=lambda keys: keys
)
async def test_a_drawing_that_is_hidden_is_not_lost_unasked(blank, hiding, keys):
    async with blank("5x5") as user:
        await store(user, "P", LETTERS["P"])
        await user.press("delete", *ELL)
        drawn = user.sim.state.copy()
        await user.press(*hiding, *keys.split())
        assert isinstance(user.app.screen, Dialog)
        await user.press("enter", "r")
        assert np.array_equal(user.sim.state, drawn)
        assert user.sim.patterns.names == ("P",)


async def test_saving_before_leaving_keeps_the_drawing_and_not_what_hides_it(blank):
    async with blank("5x5") as user:
        await user.press(*ELL)
        drawn = user.sim.state.copy()
        await user.press("n", "g", "down", "enter", "enter")
        await user.until(lambda: isinstance(user.app.screen, Gallery))
    assert np.array_equal(Session(load_point("blank-kept.yaml")).sim.state, drawn)


async def test_poking_a_run_again_and_again_asks_nothing(using):
    async with using(damage={"type": "flip-units", "count": 9}) as user:
        await user.press("p", "enter", "end", "enter")
        assert user.app.screen is user.run
        poked = user.sim.state.copy()
        await user.press("r")
        assert np.array_equal(user.sim.state, poked)


async def test_escape_closes_a_message_and_the_brush_and_then_asks(using):
    async with using() as user:
        await user.press("p", *ELL, "m", "enter")
        await user.sees("Stored new-1")
        await user.press("escape")
        await user.until(lambda: "Stored new-1" not in user.text)
        await user.press("escape")
        assert not isinstance(user.app.screen, Dialog)
        await user.press("escape")
        await user.sees("not saved what you stored (new-1)")
        await user.press("down", "enter")
        await user.answer("mine")
        await user.until(lambda: isinstance(user.app.screen, Gallery))
    kept = Session(load_point("mine.yaml"))
    assert (kept.sim.patterns.names[-1], kept.point.scenario.title) == ("new-1", "mine")


async def test_an_edit_of_the_file_asks_before_it_drops_a_drawing(using, write):
    async with using() as user:
        await user.press("p", "enter")
        write(title="Edited")
        await user.sees("file has changed")
        await user.press("end", "enter")
        await user.sees("Edited")


async def test_a_second_ctrl_c_quits(using):
    async with using() as user:
        await user.press("p", "enter", "ctrl+c")
        await user.sees("Not saved")
        await user.pilot.press("ctrl+c")
        assert user.app.return_code == 0


async def test_a_page_with_nothing_stored_is_saved_as_it_is(blank):
    async with blank("6x4") as user:
        await user.press(*ELL, "w", "enter")
        kept = Session(load_point(Path("blank-kept.yaml"))).sim
        assert (kept.state == user.sim.state).all()
        assert kept.simulator.outline.shape == (6, 4)


@pytest.mark.parametrize(
    ("size", "complaint"),
    [("big", "ROWSxCOLUMNS"), ("0x4", "greater than"), ("9000x9000", "256"), ("12", "2 items")],
)
def test_a_size_that_is_none_is_refused(size, complaint):
    result = cli("tui", "--blank", size)
    assert (result.exit_code, complaint in result.stderr) == (2, True)
