"""The arguments and options that several commands share."""

from glob import escape, glob
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hopfield_sim.scenario.bundled import bundled


def complete_scenario(incomplete: str) -> list[str]:
    paths = map(Path, glob(f"{escape(incomplete)}*"))  # noqa: PTH207
    names = [
        f"{p}/" if p.is_dir() else str(p)
        for p in paths
        if p.is_dir() or p.suffix in (".yaml", ".yml")
    ]
    return [*names, *(name for name in bundled() if name.startswith(incomplete))]


Scenario = Annotated[
    str,
    Argument(
        metavar="SCENARIO", help="A YAML file, or a bundled name.", autocompletion=complete_scenario
    ),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY.PATH=VALUE", help="Replace one value.")
]
Seed = Annotated[int | None, Option(metavar="N", help="Replace the scenario's seed.")]
Plugins = Annotated[
    list[str] | None, Option("--plugin", metavar="FILE_OR_MODULE", help="Load a plugin.")
]
Json = Annotated[bool, Option("--json", help="Print JSON instead of the report.")]
