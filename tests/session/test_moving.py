"""However a session gets to a step, it stands where a straight run stands."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import hopfield_sim as hs
from hopfield_sim.session import history
from hopfield_sim.session.session import Session
from networks import load_point

SIZE = 12
BASE = {
    "seed": 5,
    "patterns": {"type": "random", "size": SIZE, "count": 3},
    "cue": {"pattern": 1, "flip": 0.4},
    "monitors": ["energy", "lyapunov", {"type": "overlap", "after": 0.5}, "stability"],
    "stop": {"max_sweeps": 8},
}
WARM = {"type": "glauber", "temperature": 0.6}
SCRIPT = {"type": "scripted", "order": [3, 1, 4, 1, 5], "then": "synchronous"}
SCHEDULERS = ["random-order", "sequential", "synchronous", "random", "poisson", "greedy", SCRIPT]
DAMAGE = [
    {"type": "flip-units", "count": 3, "at": 0.5, "every": 1.25},
    {"type": "kill-units", "count": 2, "at": 2},
]
DYNAMICS = [{"scheduler": scheduler} for scheduler in SCHEDULERS] + [
    {"units": WARM},
    {"units": WARM, "scheduler": "synchronous"},
    {"units": WARM, "scheduler": "poisson"},
    {"units": {"type": "tanh", "gain": 3}},
    {"plasticity": {"type": "hebb", "rate": 0.4, "every": 0.75}},
    {"input": [{"type": "adaptation", "strength": 2, "tau": 2}, {"type": "cue", "until": 1.5}]},
    {"weights": {"type": "sequence", "delay": 1}},
]
MOVES = ["forward", "back", "forward_change", "back_change", "forward_sweep", "back_sweep"]
CHANGES = [
    lambda session: session.paint([0, 5], None),
    lambda session: session.damage({"type": "flip-units", "count": 4}),
    lambda session: session.damage({"type": "delete-weights", "fraction": 0.3}),
    lambda session: session.damage({"type": "kill-units", "count": 1}),
    lambda session: session.set_scheduler("sequential"),
    lambda session: session.set_scheduler("synchronous"),
    lambda session: session.set_units("sign" if session.sim.schedule.reads_fields else WARM),
    lambda session: session.set_rule("storkey"),
    lambda session: session.set_rule({"type": "sequence", "delay": 2}),
    lambda session: session.push("2"),
]


class Meddler:
    """Changes the run from each kind of hook."""

    @hs.hookimpl
    def on_update(self, event, sim):
        if event.step == 7:
            sim.set_state(-sim.state)
        if event.step == 9:
            sim.at(sim.time + 0.5, lambda sim: sim.set_state(np.ones(SIZE)))

    @hs.hookimpl
    def on_sweep_end(self, sim):
        if sim.step == 2 * SIZE:
            sim.freeze([2], 1)


def opened(plugins=(), **changes):
    return Session(load_point(BASE | changes, plugins=plugins))


def move(session, name):
    if name == "forward":
        session.forward(1)
    else:
        list(getattr(session, name)() or ())


def go_on_to(session, step):
    """Through any limit or cycle on the way."""
    for _ in range(step + 1):
        session.forward(max(step - session.sim.step, 0))


def standing(session):
    sim = session.sim
    return {
        "step": sim.step,
        "time": sim.time,
        "state": sim.state.tolist(),
        "energy": pytest.approx(sim.energy),
        "stopped": sim.stopped,
        "last": session.recorder.log[-1:],
    }


def assert_same_result(ours, theirs):
    ours, theirs = ours.to_dict(), theirs.to_dict()
    for name, report in ours.pop("monitors").items():
        assert report == pytest.approx(theirs["monitors"][name])
    for name, value in ours.items():
        assert value == (pytest.approx(theirs[name]) if isinstance(value, float) else theirs[name])


@pytest.mark.parametrize("damage", [[], DAMAGE], ids=["intact", "damaged"])
@pytest.mark.parametrize("dynamics", DYNAMICS, ids=str)
def test_a_console_does_every_update_that_run_does(dynamics, damage):
    class Listener:
        @hs.hookimpl
        def on_update(self, event):
            events.append(event)

    events, scenario = [], BASE | dynamics | {"damage": damage}
    hs.run(scenario, plugins=[Listener()])
    session = Session(load_point(scenario))
    while not session.sim.stopped:
        session.forward(1)
        logged = [entry for entry in session.recorder.log if hasattr(entry, "unit")]
        assert logged[-1] == pytest.approx(events[session.sim.step - 1])
    assert session.sim.step == len(events)
    row = hs.run(scenario, states=True).trials[0]
    assert session.sim.state.tolist() == list(row["state"])
    assert (session.sim.energy, session.sim.stopped) == pytest.approx(
        (row["energy"], row["stopped"])
    )


def test_a_new_cue_is_the_next_trial_of_run():
    session = opened(trials=2)
    session.restart(new_cue=True)
    row = hs.run(BASE | {"trials": 2}, states=True).trials[1]
    assert session.sim.energy == pytest.approx(row["start_energy"])
    assert session.sim.run().updates == row["updates"]


@settings(max_examples=120)
@given(
    dynamics=st.sampled_from(DYNAMICS),
    damage=st.sampled_from([[], DAMAGE]),
    meddled=st.booleans(),
    changes=st.lists(st.tuples(st.integers(0, 15), st.sampled_from(CHANGES)), max_size=3),
    moves=st.lists(st.sampled_from(MOVES), min_size=4, max_size=25),
)
@example(DYNAMICS[0], [], True, [], ["forward_sweep", *["back"] * 5])
@example(DYNAMICS[5], [], False, [], ["forward_sweep"])
@example(DYNAMICS[0], [], False, [(1, CHANGES[5]), (1, CHANGES[4])], ["forward", "back_sweep"])
@example(DYNAMICS[7], [], True, [], ["forward_sweep", *["back"] * 2])
def test_any_mix_of_moves_stands_where_a_straight_run_does(
    dynamics, damage, meddled, changes, moves
):
    session, reference = (opened([Meddler()] * meddled, damage=damage, **dynamics) for _ in "ab")
    due = []
    for wait, change in changes:
        session.forward(wait)
        change(session)
        due.append((session.sim.step, change))
    for name in moves:
        before = session.sim.step
        move(session, name)
        assert (session.sim.step - before) * (1 if "forward" in name else -1) >= 0

    def go_straight_to(goal):
        while due and due[0][0] <= goal:
            step, change = due.pop(0)
            go_on_to(reference, step)
            change(reference)
        go_on_to(reference, goal)

    go_straight_to(session.sim.step)
    if session.sim.stopped:  # A greedy scheduler finds that it is done when it is next asked.
        reference.sim.advance(1)
    assert standing(session) == standing(reference)
    if due:
        go_on_to(session, last := due[-1][0])
        go_straight_to(last)
    session.forward(np.inf), reference.forward(np.inf)
    assert_same_result(session.sim.result, reference.sim.result)


@pytest.mark.parametrize("scheduler", ["random", "synchronous"])
def test_moves_by_change_visit_every_change_in_both_directions(scheduler):
    session, changes = opened(scheduler=scheduler, units=WARM), []
    while not session.sim.stopped:
        before = session.sim.state.copy()
        session.forward(1)
        changes += [session.sim.step] * bool((session.sim.state != before).any())
    for step in reversed([0, *(step for step in changes if step < session.sim.step)]):
        session.back_change()
        assert session.sim.step == step
    for step in changes:
        move(session, "forward_change")
        assert session.sim.step == step


def test_the_next_change_may_be_one_that_the_user_made():
    session = opened(scheduler="sequential")
    session.forward(np.inf)
    end = session.sim.step
    session.paint([0], None)
    session.history.back_to(end - 5)
    move(session, "forward_change")
    assert session.sim.step == end


def test_a_new_change_replaces_those_that_were_rewound():
    session = opened(units=WARM)
    session.forward(10)
    session.damage({"type": "kill-units", "count": 3})
    session.back()
    assert not session.sim.frozen.any()
    session.paint([0], None)
    session.forward(10)
    assert not session.sim.frozen.any()


@pytest.mark.parametrize("dynamics", [DYNAMICS[7], DYNAMICS[6]], ids=["limit", "cycle"])
def test_a_run_that_went_on_past_its_end_is_rewound_as_it_went(dynamics):
    session, seen = opened(**dynamics), {}
    while session.sim.step < 30 * SIZE:
        session.forward(1)
        seen[session.sim.step] = standing(session)
    assert {stand["stopped"] for stand in seen.values()} > {None}
    for step in sorted(seen, reverse=True)[::7]:
        session.history.back_to(step)
        assert standing(session) == seen[step]


def test_a_refused_change_leaves_no_trace():
    session = opened()
    session.forward(5)
    before = standing(session)
    with pytest.raises(hs.InputError):
        session.set_scheduler({"type": "scripted", "order": [SIZE]})
    assert standing(session) == before


def test_a_plugin_does_not_hear_a_replay():
    class Listener:
        @hs.hookimpl
        def on_update(self, event):
            heard.append(event.step)

    heard = []
    session = opened([Listener()], units=WARM)
    session.forward(20)
    session.back()
    session.forward(1)
    assert heard == [*range(1, 21), 20]


def test_a_long_run_is_kept_in_bounded_memory_and_rewinds_to_its_cue():
    session = opened(units=WARM, stop={"max_sweeps": 1e6})
    cue = session.sim.state.copy()
    for _ in range(500):
        session.forward(500)
    assert len(session.history) <= 200
    assert len(session.recorder.log) <= 64
    assert len(session.recorder.series["energy"].times) <= 2048
    session.history.back_to(0)
    assert np.array_equal(session.sim.state, cue)


def test_the_horizon_moves_up_when_changes_fill_the_history(monkeypatch):
    monkeypatch.setattr(history, "_MOST_ENTRIES", 10)
    session = opened(units=WARM)
    for _ in range(30):
        session.forward(1)
        session.paint([0], None)
    assert (len(session.history), session.history.horizon) == (10, 21)
    session.history.back_to(0)
    assert session.sim.step == 21


def test_copies_of_damaged_weights_count_against_the_history(monkeypatch):
    monkeypatch.setattr(history, "_MOST_BYTES", 2**20)
    session = opened(patterns={"type": "random", "size": 400, "count": 3}, units=WARM)
    for _ in range(20):
        session.forward(1)
        session.damage({"type": "delete-weights", "count": 9})
    assert len(session.history) < 10
