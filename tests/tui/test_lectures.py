"""Both bundled lectures are played from first page to last, and each page keeps its word."""

import re
from pathlib import Path

import numpy as np
import pytest

from commands import cli
from hopfield_sim.experiment.lecture import Lecture
from hopfield_sim.tui.app import HopfieldApp
from hopfield_sim.tui.screens.experiment import ExperimentScreen
from hopfield_sim.tui.screens.gallery import Gallery


def shown(user):
    """The screen without the page's own text, which would bear out any claim."""
    about = user.app.screen.query_one("#about").region
    return "\n".join(user.text.splitlines()[about.bottom :])


def means(user, measure):
    return [row[measure] for row in user.app.screen.survey.progress.summary]


def series(user, name):
    return user.run.frame.series[name].values


def falls(values):
    return (np.diff(values) < 1e-9).all()


def steps(user):
    return user.run.viewer.training.steps


def spurious_ends(user):
    simulator = user.sim.simulator
    ends = simulator.run(simulator.cues(simulator.patterns.compact, 0, np.arange(6)))
    return {trial.state.tobytes() for trial in ends if trial.errors}


def energy_of(user, name):
    return next(s.energy for s in user.sim.simulator.standings() if s.name == name)


def faded_to_pale(user):
    return user.sim.result.errors == 0 and user.sim.result.overlap < 0.8


def lower_than_the_nine(user):
    return round(energy_of(user, "9"), 2) == -83.13


def turns_at_right_angles(user):
    frame = user.run.viewer.replay.frame
    path = np.array([[it.weights[0, 1], it.weights[0, 3]] for it in frame.iterates[:5]])
    moves = np.diff(path, axis=0)
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    return (abs(np.vecdot(moves[1:], moves[:-1])) < 0.01).all()


def near_the_minimum(user):
    losses = [step.loss for step in steps(user)]
    return losses[1] - losses[-1] < 1e-3 * (losses[0] - losses[-1])


def overfits(user):
    held, seen = np.array([(s.held_out_loss, s.mean_loss) for s in steps(user)]).T
    return round(held[0], 2) == 0.69 and held.min() < 0.5 and seen[-1] < 0.1


END = "end"  # in place of space, which plays the same run slowly
# For each page: keys to press, and after each group of them what is then shown, or holds.
CLAIMS = {
    "memory": [
        [("", "30 wrong"), (END, "exactly pattern 6")],
        [("right", "= 4/3 → +1")],
        [("o", "from a"), ("o", "sum of 2"), ("", "0 −⅔  ⅔")],
        [("right", "= 0 → +1"), ("right right", "[1: −1]"), ("", lambda u: u.sim.energy == -2)],
        [(END, "repeats every 2 sweeps"), ("right right", lambda u: u.sim.time == 5)],
        [(END, lambda u: (u.sim.stopped, u.sim.state.tolist()) == ("fixed-point", [-1, -1]))],
        [(". . ,", "29 wrong"), (END, "−90.47"), ("", lambda u: falls(series(u, "energy")))],
        [("", "All 8 states"), ("right", "▸b −2.00"), ("", "energy −2.00")],
        [("", "box −66.93"), (END, "energy −86.60"), ("", "exactly pattern 3")],
        [("", "Unchanged: 8 of 8"), ("a", "Memories and overlaps")],
        [("", "energy −10.27"), (END, "exactly pattern 6")],
        [(END, "6 wrong"), ("", "energy −84.93"), ("", "spurious"), ("", lower_than_the_nine)],
        [(END, "to pattern 6, not to 2"), ("h", lambda u: "▓" not in shown(u)), ("h", "▓")],
        [("", "moscow---::"), (END, "text moscow------russia")],
        [(END, "text edinburgh-scotland")],
        [("", "Unchanged: 5 of 5")],
        [
            ("", "Unchanged: 1 of 6"),
            ("", lambda u: len(spurious_ends(u)) == 2),
            ("a end", "7 wrong"),
        ],
        [(END, "negative of pattern 3"), ("", "energy −86.60")],
        [(END, "sign(0 + 1 + 2)"), ("", lambda u: (abs(u.sim.overlaps - 0.5) < 0.05).all())],
        [(keys, lambda u: abs(u.sim.overlaps).max() < 0.45) for keys in (END, "c end")],
        [
            ("", lambda u: min(means(u, "overlap")[:5]) > 0.9 > 0.4 > means(u, "overlap")[-2]),
            ("", "Amit"),
            ("down enter enter", "paused"),
        ],
        [
            (
                "",
                lambda u: (
                    (share := means(u, "monitors.stability.all"))[2] > 0.95 > 0.05 > share[-1]
                ),
            )
        ],
        [(END, "exactly pattern 6"), ("[ " * 10 + END, faded_to_pale)],
        [(END, "120 faded"), ("] ] ] ] r end", "pattern 6"), ("", faded_to_pale)],
        [
            (END, lambda u: falls(series(u, "lyapunov"))),
            ("", lambda u: series(u, "energy")[-1] > series(u, "energy")[0] + 30),
        ],
        [(END, "A cycle")],
        [
            ("", "4 wrong"),
            (END, "exactly pattern J"),
            ("", lambda u: len(u.run.frame.stable) == 5),
            ("x n end " * 4, "unstable"),
        ],
        [("shift+down shift+down shift+right m enter n end", "exactly pattern new-1")],
    ],
    "training": [
        [("right right", "iteration 2 of 100"), ("", lambda u: falls([s.loss for s in steps(u)]))],
        [("", "twice"), ("right", near_the_minimum)],
        [(END, "iteration 30 of 30"), ("] ]", "did not converge"), ("=", "rate: optimal")],
        [(END, "iteration 33 of 33")],
        [("right right", "0.11 × the gradient"), (END, "iteration 23 of 23")],
        [("right", "tried"), (END, "iteration 14 of 14"), ("", turns_at_right_angles)],
        [(END, "iteration 5 of 5")],
        [("right", "simplex"), (END, "iteration 30 of 30")],
        [
            ("", lambda u: np.allclose(means(u, "training.loss"), 5.52, atol=0.005)),
            ("", lambda u: np.argsort(means(u, "training.iterations"))[[0, -1]].tolist() == [6, 1]),
        ],
        [("", "Unchanged: 1 of 6")],
        [("", "stable: 0 of 6"), (END, "stable: 6 of 6"), ("a", "Unchanged: 6 of 6")],
        [(END, "held-out loss 1.68"), ("", overfits)],
        [(END, "held-out loss 0.49"), ("", "stable: 2 of 6")],
        [(END, "held-out loss 0.41"), ("", "stable: 6 of 6")],
        [(END, "held-out loss 0.40"), ("", "stable at 3: 6 of 6")],
        [(END, "held-out loss 0.45, decay 3.29")],
        [
            ("", lambda u: min(np.take(means(u, "training.held_out_loss"), [0, 7])) > 1),
            ("", lambda u: max(np.take(means(u, "training.held_out_loss"), [1, 2, 3, 5])) < 0.55),
        ],
    ],
}


async def arrive(user, number):
    await user.until(lambda: user.text.startswith(f" {number}/"))
    if isinstance(screen := user.app.screen, ExperimentScreen):
        await user.until(lambda: screen.survey.finished)
        screen.catch_up()
    await user.settle()


@pytest.mark.parametrize("name", CLAIMS)
async def test_each_page_of_a_bundled_lecture_keeps_its_word(name, user_of):
    lecture = Lecture(name)
    async with HopfieldApp(lecture.page(0)).run_test(notifications=True) as pilot:
        user = user_of(pilot)
        for page, claims in zip(lecture.pages(), CLAIMS[name], strict=True):
            await arrive(user, page.position + 1)
            said = page.experiment.first.scenario.description
            assert re.sub(r"\s", "", said) in re.sub(r"\s", "", user.text), "it must fit 80×24"
            for keys, claim in claims:
                await user.press(*keys.split())
                user.app.clear_notifications()
                await user.settle()
                if isinstance(claim, str):
                    await user.until(lambda claim=claim: claim in shown(user))
                else:
                    assert claim(user), (page.title, keys)
            await user.press(">")
        assert "last page" in user.messages


LECTURE = """
title: Mine
steps:
  - {scenario: ../digits.yaml, say: "First [/bold] words"}
  - {scenario: oscillation, set: {scheduler: sequential}, view: state, say: Second words}
  - scenario: {patterns: {type: file, path: bits.csv}, title: Third}
"""


@pytest.fixture
def mine(write):
    write()
    Path("talk").mkdir()
    Path("talk/bits.csv").write_text("1,1,0,0\n1,0,1,0\n")
    Path("talk/mine.yaml").write_text(LECTURE)
    return Path("talk/mine.yaml")


async def test_pages_are_turned_chosen_and_edited(mine, user_of):
    async with HopfieldApp(Lecture(mine).page(0)).run_test(notifications=True) as pilot:
        user = user_of(pilot)
        await user.sees("First [/bold] words")
        await user.press("<")
        assert "first page" in user.messages
        await pilot.press(">", ">")
        await user.sees("3/3 Third")
        await user.press("#", "up", "enter")
        await user.sees("Second words")
        await user.sees("sequential")
        mine.write_text(LECTURE.replace("Second", "Other"))
        await user.sees("Other words")
        mine.write_text(LECTURE.replace("bits.csv", "gone.csv"))
        await user.sees("Second words")
        await user.press(">")
        await user.until(lambda: "steps.2" in user.messages)
        assert user.app.page.position == 1
        await user.press("g")
        assert isinstance(user.app.screen, Gallery)
        assert user.app.page is None


async def test_a_page_is_not_turned_over_a_drawing(mine, user_of):
    async with HopfieldApp(Lecture(mine).page(0)).run_test(notifications=True) as pilot:
        user = user_of(pilot)
        await user.settle()
        await user.press("p", "enter", ">")
        await user.sees("not saved what you painted")
        await user.press("enter")
        assert user.app.page.position == 0
        await user.press(">", "end", "enter")
        await user.sees("Second words")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("oscillation", "oscilation", "mine.yaml:5:6: steps.1.scenario: .*Did you mean 'oscill"),
        ("sequential", "sequentail", "mine.yaml:5:5: steps.1: set: scheduler: .*'sequential'"),
        ("view: state", "view: stat", "mine.yaml:5:59: steps.1.view: .*'state'"),
        ("view: state", "view: surface", "steps.1.view: there is no view 'surface' here"),
        ("say: Second", "sya: Second", "steps.1.sya: .*Did you mean 'say'"),
        ("view: state", "units: tanh", "steps.1.units: .* `set: {units: …}`"),
        ("steps:", "pages:", "lists its pages under `steps`"),
        ("oscillation", "mine.yaml", "steps.1.scenario: this is a lecture"),
        ("bits.csv", "gone.csv", "steps.2: .*gone.csv"),
    ],
)
def test_check_names_the_page_of_a_mistake(mine, old, new, complaint):
    assert "is valid: 3 pages" in cli("check", mine).stdout
    mine.write_text(LECTURE.replace(old, new))
    for command in "check", "lecture":
        result = cli(command, mine)
        assert result.exit_code == 2
        assert re.search(complaint, result.stderr), result.stderr


def test_a_copy_of_a_lecture_is_a_lecture_and_no_scenario():
    assert "hopfield-sim lecture memory.yaml" in cli("new", "memory").stdout
    assert cli("lecture", "memory.yaml").stdout == cli("lecture").stdout
    assert "\n28. Your turn\nDraw" in cli("lecture", "--page", "28").stdout
    assert "pages 1 to 28" in cli("lecture", "--page", "29").stderr
    assert "hopfield-sim lecture memory.yaml" in cli("run", "memory.yaml").stderr
    assert "under `steps`" in cli("lecture", "capacity").stderr
