"""Finding the brightness that parts ink from background."""

import numpy as np

_BINS = 256


def find_threshold(brightness: np.ndarray, step: float) -> float:
    """Halfway between the means of the dark and the light pixels, or 0.5 for a plain picture.

    The two classes have the largest variance between them, w₀w₁(μ₀ − μ₁)² (Otsu, 1979).
    `step` is the smallest difference in brightness that the file can hold.
    """
    low, high = float(brightness.min()), float(brightness.max())
    if low == high:
        return 0.5
    bins = np.rint((brightness - low) * ((_BINS - 1) / (high - low))).astype(np.uint8)
    counts = np.bincount(bins.ravel(), minlength=_BINS).astype(np.float64)
    if np.count_nonzero(counts) == 2:
        return (low + high) / 2
    clean = counts.copy()
    for end, extreme in ((0, 0.0), (-1, 1.0)):
        clean[end] -= _specks(brightness == extreme)
    counts = clean if np.count_nonzero(clean) > 1 else counts

    below = np.cumsum(counts)[:-1]
    above = counts.sum() - below
    sums = np.cumsum(counts * np.linspace(low, high, _BINS))
    dark = sums[:-1] / np.maximum(below, 1)
    light = (sums[-1] - sums[:-1]) / np.maximum(above, 1)
    best = np.argmax(below * above * (light - dark) ** 2)
    if light[best] - dark[best] < max(10 * step, 0.04 * light[best]):
        return 0.5  # The grain of an empty page is not a picture.
    return float(dark[best] + light[best]) / 2


def _specks(extreme: np.ndarray) -> int:
    """How many of these pure black, or pure white, pixels are salt-and-pepper noise.

    Noise falls everywhere alike, so its rate is measured where no neighbour has that colour.
    """
    count = int(np.count_nonzero(extreme))
    if not count:
        return 0
    framed = np.pad(extreme, 1)
    apart = ~(framed[:-2, 1:-1] | framed[2:, 1:-1] | framed[1:-1, :-2] | framed[1:-1, 2:])
    rate = np.count_nonzero(extreme & apart) / max(1, int(np.count_nonzero(apart)))
    specks = round(rate * extreme.size)
    return count if specks > 0.8 * count else specks
