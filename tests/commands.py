"""Running the command line inside the test process."""

import json
import textwrap
from pathlib import Path

from typer.testing import CliRunner

from hopfield_sim.cli.commands import app

DIGITS = "patterns: {type: builtin, name: haykin-digits}\n"


def cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def cli_json(*arguments):
    result = cli(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path
