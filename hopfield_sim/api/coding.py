"""Giving states back in the form in which the caller gave the patterns."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np


class Coding(NamedTuple):
    """The value for off (−1 or 0), and the array type."""

    off: int = -1
    dtype: Any = np.int64

    @classmethod
    def of(cls, patterns: np.ndarray) -> Coding:
        # Small integers would overflow in the caller's first dot product.
        dtype = {"b": np.bool_, "f": np.float64}.get(patterns.dtype.kind, np.int64)
        return cls(0 if patterns.dtype.kind in "bu" or patterns.min() == 0 else -1, dtype)

    def encode(self, signed: np.ndarray) -> np.ndarray:
        return (signed if self.off else signed > 0).astype(self.dtype)
