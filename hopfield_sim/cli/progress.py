"""A progress bar on standard error, for runs that take more than a moment."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_PATIENCE = 0.5  # seconds


@contextmanager
def progress_bar(total: int, *, hidden: bool = False) -> Iterator[Callable[..., None]]:
    """Gives a function to call with the number of trials done."""
    started, bar = time.monotonic(), None
    with ExitStack() as shown:

        def update(done: int, *_: Any) -> None:
            nonlocal bar
            if bar:
                bar.update(bar.task_ids[0], completed=done)
            elif done < total and time.monotonic() - started > _PATIENCE:
                bar = shown.enter_context(_bar())
                bar.add_task("trials", total=total, completed=done)

        yield update if sys.stderr.isatty() and not hidden else lambda *_: None


def _bar() -> Any:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), "trials,"
    return progress.Progress(
        *columns,
        progress.TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
