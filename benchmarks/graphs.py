"""Networks on graphs, against a C++ annealer and against SciPy's sparse products."""

import subprocess
import sys
import time

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler
from scipy import sparse

import hopfield_sim as hs
from harness import Row, agree, benchmark, noisy_cues, race

SWEEPS, READS = 1000, 8
MILLION = """
import resource, hopfield_sim as hs
results = hs.run({
    "patterns": {"type": "random", "size": 1_000_000, "count": 5},
    "connectivity": {"type": "random", "neighbours": 50},
    "damage": {"type": "delete-weights", "fraction": 0.2},
    "cue": {"pattern": 0, "flip": 0.2},
    "seed": 1,
}, jobs=1)
assert next(iter(results.rows()))["overlap"] > 0.98
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def spin_glass(size, degree, kind):
    """Hebb's rule on one pattern gives the edges, and chance their couplings."""
    graph = "lattice" if kind == "lattice" else {"type": "random", "neighbours": degree}
    upper = sparse.triu(hs.learn(np.ones(size), connectivity=graph, seed=degree).weights)
    normal = np.random.default_rng(degree).normal(size=upper.nnz)
    upper.data = normal if kind == "Gaussian" else np.sign(normal)
    return upper


def anneal(size, degree, kind="±1"):
    """Both sides visit the units in turn, and cool linearly from 1.2 to 0.1 of the r.m.s. field."""
    upper = spin_glass(size, degree, kind)
    net = hs.learn(None, {"type": "matrix", "values": upper + upper.T})
    hot, cold = 1.2 * degree**0.5, 0.1 * degree**0.5
    units = {"type": "metropolis", "temperature": {"from": hot, "to": cold, "over": SWEEPS}}
    starts = np.random.default_rng(0).choice([-1, 1], (READS, size)).astype(np.int8)
    couplings = upper.row, upper.col, -upper.data
    model = dimod.BQM.from_numpy_vectors(np.zeros(size), couplings, 0, "SPIN")
    sampling_times = []

    def ours():
        options = {"units": units, "scheduler": "sequential", "max_sweeps": SWEEPS}
        return [trial.energy for trial in net.recall_many(starts, seed=1, **options)]

    def dwave():
        found = SimulatedAnnealingSampler().sample(
            model,
            beta_schedule_type="custom",
            beta_schedule=1 / np.linspace(hot, cold, SWEEPS),
            initial_states=(starts, list(range(size))),
            seed=1,
        )
        sampling_times.append(found.info["timing"]["sampling_ns"] / 1e9)
        return found.record.energy

    (our_time, _), energies = race(ours, dwave, rounds=3)
    agree(*energies)
    work, updates = f"annealing, N = {size:,}, {degree} neighbours, {kind}", SWEEPS * READS * size
    return Row(work, "dwave-samplers", our_time / updates, min(sampling_times) / updates, "2×")


@benchmark
def graph_annealing():
    for size, degree in (2000, 4), (10_000, 6), (2000, 20), (800, 50), (10_000, 50):
        yield anneal(size, degree)
    yield anneal(10_000, 4, "lattice")
    yield anneal(2000, 6, "Gaussian")
    yield anneal(10_000, 50, "Gaussian")


@benchmark
def graph_recall():
    size, steps = 20_000, 10
    patterns, cues, _ = noisy_cues(size, 10, 64)
    graph = {"type": "random", "neighbours": 50, "symmetric": False}
    net = hs.learn(patterns, {"type": "hebb", "scale": 1}, connectivity=graph, seed=1)
    weights = net.weights.astype(np.float32)

    def ours():
        return net.recall_many(cues, scheduler="synchronous", max_sweeps=steps).states

    def by_hand():
        states = cues.T.astype(np.float32, order="C")
        for _ in range(steps):
            states = np.where(weights @ states >= 0, np.float32(1), np.float32(-1))
        return states.T

    times, answers = race(ours, by_hand, rounds=3)
    agree(*((answer != answers[0]).ravel() for answer in answers))
    yield Row(f"synchronous, N = {size:,}, 50 neighbours", "SciPy, float32", *times, "1×")


@benchmark
def million_on_a_graph():
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", MILLION], check=True, stdout=subprocess.PIPE)
    peak = int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e9
    work = f"N = 10⁶ with 50 neighbours: built, damaged and recalled in {peak:.2f} GB"
    yield Row(work, "", time.perf_counter() - start, None, "2 GB")
