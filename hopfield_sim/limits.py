"""Refusing work that cannot fit in memory, before any of it is allocated."""

from __future__ import annotations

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
