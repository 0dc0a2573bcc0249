"""Means by the age of the target."""

import json

import numpy as np
import pandas as pd
import pytest

import hopfield_sim as hs
from commands import cli

SCENARIO = {
    "seed": 3,
    "patterns": {"type": "random", "size": 40, "count": 9},
    "cue": {"flip": 0.2, "select": {"from": 2}},
    "trials": 14,
    "plot": {"x": "age", "y": "overlap"},
}


@pytest.mark.parametrize("networks", [1, 4])
def test_they_are_those_of_the_rows(networks):
    results = hs.run(SCENARIO | {"networks": networks})
    rows, ages = pd.DataFrame(results.trials), pd.DataFrame(results.ages).set_index("age")
    assert (rows.age == 8 - rows.target.astype(int)).all()
    samples = rows.groupby(["age", "network"]).overlap.mean() if networks > 1 else None
    groups = rows.groupby("age").overlap if samples is None else samples.groupby("age")
    assert ages.trials.tolist() == [2 * networks] * 7 + [0, 0]
    assert np.allclose(ages.overlap[:7], groups.mean())
    assert np.allclose(ages.overlap_se[:7], groups.sem(), atol=1e-7)


def test_they_are_kept_printed_and_drawn(tmp_path):
    scenario = tmp_path / "ages.yaml"
    scenario.write_text(json.dumps(SCENARIO | {"vary": {"weights": ["hebb", "storkey"]}}))
    results = hs.run(scenario, out=tmp_path / "out")
    assert hs.load_results(tmp_path / "out").ages == results.ages
    assert json.loads(cli("run", scenario, "--json").stdout)["ages"] == results.means_by_age
    assert "age (patterns stored since)" in cli("run", scenario).stdout
    assert len(hs.load_results(tmp_path / "out").plot().get_legend().texts) == 2


def test_cues_with_no_target_have_no_age():
    aimless = SCENARIO | {"cue": {"random": True}}
    assert {row["age"] for row in hs.run(aimless | {"plot": {}}).trials} == {None}
    with pytest.raises(hs.InputError, match="these have none"):
        hs.run(aimless)
