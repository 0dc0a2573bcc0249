"""Whole `run` commands, start-up included: on two cores, and against a loop over hopfieldkit."""

import json
import os
import subprocess
import sys

import hopfieldkit
import numpy as np

from harness import Row, agree, benchmark, race


def run(*arguments):
    command = [sys.executable, "-m", "hopfield_sim", "run", *arguments]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # An installation keeps bytecode.
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout


@benchmark
def two_workers():
    work = "phase-diagram", "--set", "networks=4", "--set", "trials=20", "--json"
    (two, one), (shared, alone) = race(
        lambda: run(*work, "--jobs", "2"), lambda: run(*work, "--jobs", "1"), rounds=1
    )
    if shared != alone:
        raise SystemExit("Two workers and one disagree")
    yield Row("`run phase-diagram`, 11,440 trials, two workers", "one worker", two, one, "1.7×")


@benchmark
def capacity_curve():
    """The peer runs one of the ten networks at each load, and its time is multiplied by ten."""
    size, networks, trials = 1000, 10, 50
    results = json.loads(run("capacity", "--json"))
    loads = [row["params"]["patterns.load"] for row in results["summary"]]

    def peer():
        rng, overlaps = np.random.default_rng(0), []
        for load in loads:
            patterns = rng.choice([-1, 1], (round(load * size), size))
            net = hopfieldkit.HopfieldNetwork(size).fit(patterns)
            for trial in range(trials):
                target = patterns[trial % len(patterns)]
                overlaps.append(np.mean(net.recall(target, seed=trial) * target))
        return overlaps

    (ours, theirs), (_, overlaps) = race(lambda: run("capacity"), peer, rounds=2)
    assert len(results["trials"]) == len(overlaps) * networks
    agree([row["overlap"] for row in results["trials"]], overlaps)
    work = "`run capacity`: N = 1000, 10 loads, 10 networks, 50 trials"
    yield Row(work, "hopfieldkit (a tenth of the work, × 10)", ours, theirs * networks, "50×")
