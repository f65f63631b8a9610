"""m rows → at most d + 2 rows that give the same eᵀe and Xᵀe for every θ.

Q preserves lengths, so R from the QR decomposition of [1 X y] stands in for the rows. XᵀX would
be cheaper, but its J cancels at a good fit and it loses twice the digits.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from explorer.arrays import Flags, Floats
from explorer.messages import UserError, say
from explorer.model.rows import Rows
from explorer.progress import Progress, unwatched

BLOCK_ROWS = 4096
LARGEST_VALUE = 1e303  # leaves room for the length of a column of ten million
_CENTRE_SAMPLE = 256
_WIDE = 256


def length(vectors: Floats) -> Floats:
    """The length of each column, without squaring, which overflows from 1e154."""
    lengths: Floats = np.hypot.reduce(vectors, axis=0, initial=0.0)
    return lengths


@dataclass(frozen=True, eq=False)
class Compressed:
    """All that the rows have to say. Each vector holds the features, then the target."""

    count: int
    R: Floats  # of [1, X − centre, y − centre]
    centre: Floats
    low: Floats
    high: Floats

    @cached_property
    def mean(self) -> Floats:
        mean: Floats = self.centre + self.R[0, 1:] / self.R[0, 0]
        return mean

    @property
    def centred(self) -> Floats:
        """Stands in for [X y] less their means: the column of ones has taken those out."""
        return self.R[1:, 1:]

    @cached_property
    def deviation(self) -> Floats:
        """The population standard deviation."""
        deviation: Floats = length(self.centred) / np.sqrt(self.count)
        return deviation

    @cached_property
    def magnitude(self) -> Floats:
        """The root mean square."""
        return np.hypot(self.mean, self.deviation)

    @cached_property
    def varies(self) -> Flags:
        """False where max = min, or where they differ by rounding alone."""
        return self.high - self.low > 4 * np.spacing(self.magnitude)


def compress(rows: Rows, progress: Progress = unwatched) -> Compressed:
    count = len(rows)
    sample = np.column_stack(rows.take(slice(0, count, max(1, count // _CENTRE_SAMPLE))))
    _check_range(sample)
    # Any centre near the mean keeps the digits of a narrow column on a large offset.
    centre = sample.mean(axis=0)
    low, high = sample[0].copy(), sample[0].copy()
    width = len(centre) + 1
    R = stack = np.empty((0, width))
    with block_threads(width):
        for first in range(0, count, BLOCK_ROWS):
            progress(first / count)
            X, y = rows.take(slice(first, first + BLOCK_ROWS))
            if len(stack) != len(R) + len(y):
                stack = np.empty((len(R) + len(y), width), order="F")
            stack[: len(R)] = R
            block = stack[len(R) :]
            block[:, 0], block[:, 1:-1], block[:, -1] = 1.0, X, y
            values = block[:, 1:]
            np.minimum(low, values.min(axis=0), out=low)
            np.maximum(high, values.max(axis=0), out=high)
            _check_range(np.array([low, high]))
            values -= centre
            R = _triangle(stack)
    constant = low == high
    centre[constant] = low[constant]
    R[:, 1:][:, constant] = 0.0
    return Compressed(count, R, centre, low, high)


def block_threads(width: int) -> Any:
    """The context for a pass over narrow blocks, on which two threads are up to 6× slower."""
    return _blas().limit(limits=1 if width < _WIDE else None, user_api="blas")


def _check_range(values: Floats) -> None:
    largest = np.abs(values).max()
    if not np.isfinite(largest):
        raise UserError(say("The data holds NaN or infinity. Remove those rows."))
    if largest > LARGEST_VALUE:
        raise UserError(
            say("The data holds values beyond ±{limit}. Use larger units.", limit=LARGEST_VALUE)
        )


def _triangle(stack: Floats) -> Floats:
    """R of `stack`, which is overwritten."""
    width = stack.shape[1]
    if width >= _WIDE:  # a block takes long here, and numpy lets other threads run meanwhile
        return np.asarray(np.linalg.qr(stack, mode="r"))
    factored, _, _ = _lapack().dgeqrt(
        min(*stack.shape, 4 if width < 32 else 16), stack, overwrite_a=True
    )
    return np.triu(np.asarray(factored)[:width])


def _lapack() -> Any:
    from scipy.linalg import lapack

    return lapack


@cache
def _blas() -> Any:
    _lapack()  # scipy brings its own BLAS, and the controller sees only those already loaded
    return ThreadpoolController()
