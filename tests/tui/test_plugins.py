"""What other people's code and text do to the UI."""

import sys
import threading
from typing import Literal

import pytest
from pydantic import Field

import hopfield_sim as hs
from commands import cli


class Blank(hs.Damage):
    """Turns the first [/bold] units one way."""

    type = "blank"
    first: int = Field(description="How many [/bold].")
    to: Literal["on", "off"] = "off"
    gently: bool = False

    def apply(self, sim, rng):
        state = sim.state.copy()
        state[: self.first] = 1 if self.to == "on" else -1
        sim.set_state(state)


class ActivityWatcher(hs.Watcher):
    @hs.hookimpl
    def on_sweep_end(self, sim):
        sim.publish("activity", sim.state.mean())

    def report(self, sim):
        return {}


class Activity(hs.Monitor):
    """Publishes the mean state."""

    type = "activity"

    def watcher(self):
        return ActivityWatcher()


class Count(hs.View):
    """How many units are on."""

    type = "count"

    def draw(self, frame):
        return hs.charts.Caption(f"[/bold] $x$ 漢字 {(frame.state > 0).sum()} are on")


class Needy(Count):
    type = "needy"
    option: int


class Faulty(Count):
    type = "faulty"

    def check(self, outline):
        raise KeyError("oops")


class ThirdParty:
    @hs.hookimpl
    def register_components(self, register):
        register(Blank, Activity, Needy, Faulty, Count)


async def test_a_third_partys_component_gets_a_form(using):
    async with using(plugins=[ThirdParty()]) as user:
        await user.press("d")
        user.app.screen.query_one("Select").value = "blank"
        await user.sees("How many [/bold].")
        await user.fill("blank", first="50", to="on")
        assert (user.sim.state[:50] == 1).all()


async def test_a_third_partys_view_follows_the_run_and_is_exported(using, tmp_path):
    async with using(plugins=[ThirdParty()]) as user:
        await user.press("v", "v", "v")
        for key in "end", "r":
            await user.press(key)
            await user.sees(f"[/bold] $x$ 漢字 {(user.sim.state > 0).sum()} are on")
        await user.press("e")
        await user.answer("count.svg")
        await user.until(lambda: "Wrote count.svg" in user.messages)
        assert "[/bold] $x$" in (tmp_path / "count.svg").read_text("utf-8")
        await user.press("e")
        await user.answer("count.svg")
        await user.sees("is there already")
        await user.press("escape", "v")
        await user.sees("Memories and overlaps")


async def test_a_monitor_that_publishes_gets_a_plot(using):
    async with using(plugins=[ThirdParty()], monitors=["activity"]) as user:
        await user.press("end")
        await user.sees("t: 1 more")
        await user.press("t")
        await user.sees("activity")


@pytest.mark.parametrize(
    ("fail", "message"), [(lambda: {}["[/bold]"], "KeyError: '[/bold]'"), (sys.exit, "exit")]
)
async def test_a_plugin_that_raises_is_a_message(using, fail, message):
    class Faulty:
        @hs.hookimpl
        def on_update(self, event):
            if event.step == 2:
                fail()

    async with using(plugins=[Faulty()]) as user:
        await user.press("end")
        assert message in user.messages
        await user.press("left")
        assert user.sim.step == 1
        await user.press("r")
        assert user.sim.step == 0


async def test_the_first_frame_does_not_wait_for_the_session(using):
    class Slow:
        @hs.hookimpl
        def on_trial_start(self):
            go.wait()

    go = threading.Event()
    async with using(plugins=[Slow()], ready=False) as user:
        try:
            await user.sees("Compiling")
            await user.sees("A corrupted 6")
            await user.pilot.press("i", "u", "p", "enter", "escape", "right")
            assert user.run.player.session is None
        finally:
            go.set()
        await user.sees("paused")


async def test_markup_in_names_is_text(using):
    name = "[/bold]"
    patterns = {"type": "inline", "values": {name: [1, -1, 1, 1], "b": [1, 1, -1, 1]}}
    scenario = {"title": name, "description": name, "patterns": patterns, "cue": {"pattern": name}}
    async with using(**scenario) as user:
        await user.press("end")
        await user.until(lambda: user.text.count(name) == 3)  # title, memory and outcome
        await user.press("f")
        await user.sees(f"│ {name}   ")
        await user.press("escape", "?")
        await user.sees(f"│ {name}   ")
        await user.press("escape", "escape")
        await user.press(*"digits.yaml")
        await user.until(lambda: "About" in user.text and user.text.count(name) == 4)


def test_with_no_terminal_the_report_is_printed(write):
    result = cli("tui", write())
    assert result.exit_code == 0
    assert "Recalled" in result.stdout
