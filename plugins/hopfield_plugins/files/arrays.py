"""Arrays saved by NumPy or MATLAB."""

import math
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.files.matfile import check_elements

MAX_ARRAYS = 10_000
MAX_UNPACKED_BYTES = 2**30

_NESTED = ("struct", "object", "cell", "function", "opaque", "unknown")
_LABELS = ("names", "labels", "label", "y", "target", "targets")


class NumPy(hs.Format):
    """An array from `numpy.save`, or several from `numpy.savez`. Pickles are refused."""

    type = "numpy"
    suffixes = (".npy", ".npz")

    def read(self, path: Path, wanted: hs.Wanted) -> hs.Table:
        with _decoding("NumPy"), path.open("rb") as stream:
            zipped = stream.read(2) == b"PK"
            arrays = _unzip(stream) if zipped else {"arr_0": _read_npy(stream)}
        return _choose(arrays, wanted, stacked_last=False)


class Matlab(hs.Format):
    """The numeric variables of a MAT-file up to version 7."""

    type = "matlab"
    suffixes = (".mat",)

    def read(self, path: Path, wanted: hs.Wanted) -> hs.Table:
        from scipy import io, sparse

        with _decoding("MATLAB"), path.open("rb") as stream:
            version = io.matlab.matfile_version(stream)[0]
            if version == 2:
                raise hs.InputError("version 7.3 cannot be read. Use save(..., '-v7')")
            if version == 1:
                check_elements(path.read_bytes(), MAX_UNPACKED_BYTES)
            listed = io.whosmat(stream)
            self.require_room(sum(math.prod(shape) for _, shape, _ in listed))
            plain = [name for name, _, kind in listed if kind not in _NESTED]
            loaded = io.loadmat(stream, variable_names=plain)
            for matrix in filter(sparse.issparse, loaded.values()):
                if matrix.format == "csc":
                    matrix.check_format()
            arrays = {
                name: loaded[name].toarray() if sparse.issparse(loaded[name]) else loaded[name]
                for name in plain
            }
        return _choose(arrays, wanted, stacked_last=True)


@contextmanager
def _decoding(maker: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except hs.InputError:
        raise
    except Exception as error:  # Decoders raise errors of many types for a damaged file.
        raise hs.InputError(f"it is damaged, cut short or not from {maker} ({error})") from None


def _unzip(stream: IO[bytes]) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        if len(members) > MAX_ARRAYS or unpacked > MAX_UNPACKED_BYTES:
            raise hs.InputError(
                f"it unpacks to {len(members):,} arrays and {unpacked:,} bytes; "
                f"the limits are {MAX_ARRAYS:,} and {MAX_UNPACKED_BYTES:,}"
            )
        hs.require_memory(2 * unpacked, "reading it")
        return {
            member.filename.removesuffix(".npy"): _read_npy(archive.open(member))
            for member in members
        }


def _read_npy(stream: IO[bytes]) -> np.ndarray:
    """The header is checked first, because NumPy allocates whatever it claims."""
    npy: Any = np.lib.format
    stream.seek(0)
    old = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        raise hs.InputError("it holds pickled objects, which are never loaded. Save plain numbers")
    hs.Format.require_room(math.prod(shape))
    hs.require_memory(math.prod(shape) * dtype.itemsize, "reading it")
    stream.seek(0)
    return np.asarray(npy.read_array(stream, allow_pickle=False))


def _choose(arrays: dict[str, Any], wanted: hs.Wanted, *, stacked_last: bool) -> hs.Table:
    """One array of patterns, perhaps with labels, or one array for each pattern."""
    numeric = {
        name: array
        for name, array in arrays.items()
        if isinstance(array, np.ndarray) and array.dtype.kind in "biuf" and array.size > 1
    }
    if not numeric:
        raise hs.InputError("it holds no array of real numbers. Cells and structs are not read")
    if "patterns" in numeric:
        numeric = {"patterns": numeric["patterns"]}
    if len({array.shape for array in numeric.values()}) > 1:
        aside = (*_LABELS, "shape")
        numeric = {name: a for name, a in numeric.items() if name.lower() not in aside} or numeric
    first, *others = numeric.values()
    if not others:
        table = hs.Table(_stack(first, wanted, stacked_last))
        for name, labels in arrays.items():
            if name.lower() in _LABELS and name not in numeric and labels.size == len(table.values):
                return replace(table, names=[_label(label) for label in labels.ravel().tolist()])
        return table
    if any(array.shape != first.shape for array in others) or first.squeeze().ndim > 2:
        listed = ", ".join(f"{name} {array.shape}" for name, array in list(numeric.items())[:8])
        raise hs.InputError(f"it holds several arrays: {listed}. Name the right one `patterns`")
    names = [name.removeprefix("arr_") for name in numeric]
    return hs.Table(np.array([array.squeeze() for array in numeric.values()]), names)


def _label(label: object) -> str:
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return f"{label:g}" if isinstance(label, float) else str(label).strip()


def _stack(array: np.ndarray, wanted: hs.Wanted, stacked_last: bool) -> np.ndarray:
    """NumPy users put the patterns along the first of three axes, and MATLAB users the last."""
    if array.ndim > 3:
        array = array.squeeze()
    if array.ndim != 3:
        return np.atleast_2d(array)
    first, last = array, np.moveaxis(array, 2, 0)
    if wanted.shape:
        readings = (last, first) if stacked_last else (first, last)
        fits = (stack for stack in readings if wanted.shape in (stack.shape[1:], (stack[0].size,)))
        return next(fits, readings[0])
    a, b, c = array.shape
    if not stacked_last or a != b == c:
        return first
    if a == b:
        return last
    raise hs.InputError(
        f"this could be {a} patterns of {b} × {c}, or {c} patterns of {a} × {b}. "
        f"Give `shape: [{b}, {c}]` for the first, or `shape: [{a}, {b}]` for the second"
    )
