"""A network with inputs and plasticity as the textbook has it, against which each event is held."""

import numpy as np

import hopfield_sim as hs
import oracle

SOON = 1e-9


def ramped(strength, since):
    if not isinstance(strength, dict):
        return strength
    return np.interp(since, [0, strength["over"]], [strength["from"], strength["to"]])


class Source:
    """One input. It starts, ends and reads the state at the first step boundary from its time."""

    def __init__(self, spec, patterns, cue):
        self.spec, self.patterns, self.cue = spec, patterns, cue
        self.at, self.until = spec.get("at", 0), spec.get("until", np.inf)
        self.acting, self.sweeps = False, 0
        self.theta, self.past = np.zeros(cue.size), []

    def reach(self, time, state):
        self.acting = self.at - SOON <= time < self.until - SOON
        while self.at + self.sweeps <= time + SOON:
            if self.sweeps and self.spec["type"] == "adaptation":
                strength = ramped(self.spec["strength"], self.sweeps)
                self.theta += (strength * state - self.theta) / self.spec["tau"]
            self.past.append(state.copy())
            self.sweeps += 1

    def h(self, time):
        spec, x = self.spec, self.patterns
        strength = ramped(spec.get("strength", 1), time - self.at) * self.acting
        match spec["type"]:
            case "pattern":
                return strength * x[spec["pattern"]]
            case "values":
                return strength * np.array(spec["values"])
            case "cue":
                return strength * np.nan_to_num(self.cue)
            case "adaptation":
                return -self.theta * self.acting
        if len(self.past) <= spec["delay"]:
            return 0
        following = np.roll(x, -1, axis=0).T @ x / x.shape[1] * (1 - np.eye(x.shape[1]))
        return strength * following @ self.past[-1 - spec["delay"]]


class ChangingBook:
    """A listener. It is told which unit is updated and when, and what chance or damage did."""

    def __init__(self, weights, patterns, cue, options, brought=()):
        self.weights, self.options = np.array(weights, float), options
        self.sources = [Source(spec, patterns, cue) for spec in [*options["input"], *brought]]
        self.time, self.learned, self.events = 0, 0, 0

    def h(self, time):
        return sum((source.h(time) for source in self.sources), np.zeros(len(self.weights)))

    def energy(self, time):
        return oracle.energy(self.weights, self.state, self.h(time))

    def reach(self):
        """What is due between two steps, after any damage."""
        for source in self.sources:
            source.reach(self.time, self.state)
        plasticity, size = self.options["plasticity"], len(self.weights)
        while plasticity and (self.learned + 1) * plasticity["every"] <= self.time + SOON:
            new = (1 - plasticity["decay"]) * self.weights
            new += plasticity["rate"] * np.outer(self.state, self.state) / size
            self.weights = np.where(np.eye(size), self.weights, new)
            self.learned += 1

    @hs.hookimpl
    def on_trial_start(self, sim):
        self.state = sim.state.copy()
        self.reach()
        np.testing.assert_allclose(sim.energy, self.energy(0), atol=1e-9)

    @hs.hookimpl
    def on_damage(self, damage, sim):
        self.state = sim.state.copy()
        if "weight" in damage.type:
            self.weights = sim.weights.matrix().dense()

    @hs.hookimpl
    def on_updates(self, batch, sim):
        events, width = list(batch), sim.size if sim.schedule.together else 1
        for start in range(0, len(events), width):
            self.reach()
            self.step(events[start : start + width], sim)

    @hs.hookimpl
    def on_trial_end(self, trial, sim):
        self.reach()
        np.testing.assert_allclose(trial.energy, self.energy(self.time), atol=1e-9)
        np.testing.assert_allclose(sim.weights.matrix().dense(), self.weights, atol=1e-12)
        np.testing.assert_allclose(sim.input, self.h(self.time), atol=1e-12)

    def step(self, events, sim):
        _, _, times, units, old, new, fields, energies = map(np.array, zip(*events, strict=True))
        self.time, self.events = times[0], self.events + len(events)
        expected = (self.weights @ self.state + self.h(self.time))[units]
        np.testing.assert_allclose(fields, expected, atol=1e-9)
        match self.options["units"]:
            case {"type": "tanh", "gain": gain}:
                answers = np.tanh(gain * expected)
            case {"type": "sign", "tie": "keep"}:
                answers = np.where(
                    (abs(expected) <= oracle.TIE) & (old != 0), old, oracle.sign(expected)
                )
            case "sign":
                answers = oracle.sign(expected)
            case _:
                answers = new
        np.testing.assert_allclose(new, np.where(sim.frozen[units], old, answers), atol=1e-9)
        self.state[units] = new
        np.testing.assert_allclose(energies, self.energy(self.time), atol=1e-9)
