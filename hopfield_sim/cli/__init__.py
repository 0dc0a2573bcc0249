"""The command line. Commands import what they need when they run, so that `--help` is instant."""

from hopfield_sim.cli.commands import app


def main() -> None:
    app(prog_name="hopfield-sim")
