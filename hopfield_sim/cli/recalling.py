"""The `recall` command: its options are a scenario in short."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from hopfield_sim.errors import InputError
from hopfield_sim.experiment.results import Results
from hopfield_sim.experiment.run import run_grid
from hopfield_sim.report.states import check_suffix, write_state
from hopfield_sim.saving import refuse_overwriting
from hopfield_sim.scenario.document import Document, parse_document
from hopfield_sim.scenario.grid import load_grid

_PLAIN = (".txt", ".csv", ".npy")


def recall_file(
    memories: Path, cue: Path, out: Path | None, reading: dict[str, Any], **scenario: Any
) -> Results:
    reading = {name: value for name, value in reading.items() if value is not None}
    for name in reading.keys() & {"shape", "resize"}:
        if not (sides := re.fullmatch(r"\[?\s*(\d+)\s*[x×, ]\s*(\d+)\s*\]?", reading[name])):
            raise InputError(f"--{name} {reading[name]}: write ROWSxCOLUMNS, such as 12x10")
        reading[name] = [int(side) for side in sides.groups()]
    data = {
        "seed": scenario["seed"],
        "patterns": {"type": "file", "path": memories, **reading},
        "weights": parse_document(scenario["rule"], "--rule").data,
        "cue": {"file": {"path": cue, **reading}, "clamp": scenario["clamp"]},
    }
    grid = load_grid(Document(data, "recall"), plugins=scenario["plugins"])
    if out:
        check_suffix(out)
        refuse_overwriting(out, grid.inputs)
    results = run_grid(grid)
    if out:
        source, state, shape = grid.first.scenario.cue.file, results.first.signed, grid.first.shape
        assert source
        look = source.look()
        as_it_came = -state if source.invert and not (look and out.suffix not in _PLAIN) else state
        write_state(out, as_it_came, shape, look)
    return results
