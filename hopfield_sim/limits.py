"""What the machine allows: its memory, and its cores."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from hopfield_sim.errors import InputError

_ALWAYS_FITS = 2**26


def require_memory(needed: float, what: str, advice: str = "", *, power: int = 0) -> None:
    """Refuse `what` if its `needed` bytes are not available.

    If the need grows as a size to some `power`, the message says how much smaller would fit.
    """
    if needed <= _ALWAYS_FITS:
        return
    import psutil

    available = psutil.virtual_memory().available
    if needed <= available:
        return
    message = f"{what} would need {needed / 1e9:,.1f} GB, and {available / 1e9:,.1f} GB are free."
    if power:
        message += f" About {(available / needed) ** (1 / power):.2g} times that size would fit."
    raise InputError(f"{message} {advice}".strip())


def core_count(wanted: int | None) -> int:
    """The number of workers: `wanted`, or for None or −1 one for each core that may be used."""
    if wanted is None or wanted == -1:
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
    if not isinstance(wanted, int) or not 1 <= wanted <= 1024:
        raise InputError(f"jobs: expected a number from 1 to 1024, or -1, but got {wanted!r}")
    return wanted


def one_blas_thread() -> AbstractContextManager[object]:
    """Keep BLAS to one thread: until the end of a `with` block, or else for good."""
    return _blas().limit(limits=1)  # type: ignore[no-any-return]


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  SciPy brings a BLAS of its own, which must be found too.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
