"""m rows → at most d + 2 rows that give the same eᵀe and Xᵀe for every θ.

Q preserves lengths, so R from the QR decomposition of [1 X y] stands in for the rows. XᵀX would
be cheaper, but its J cancels at a good fit and it loses twice the digits.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import UserError, say
from explorer.model.linalg.triangle import WIDE, Triangle, lapack, triangle_of
from explorer.model.rows import Rows, blocks
from explorer.progress import Progress, unwatched

LARGEST_VALUE = 1e303  # leaves room for the length of a column of ten million
_WEIGHT_RANGE = 1e-20, 1e20  # of the largest weight, which multiplies the target's squares
_CENTRE_SAMPLE = 256


def length(vectors: Floats) -> Floats:
    """The length of each column, without squaring, which overflows from 1e154."""
    lengths: Floats = np.hypot.reduce(vectors, axis=0, initial=0.0)
    return lengths


@dataclass(frozen=True, eq=False)
class Compressed:
    """R of the QR of [1, X, y], with the columns' centres and ranges. The target comes last."""

    count: int
    weight: float  # Σw, which is `count` where there are no weights
    heaviest: float
    R: Floats  # of √w [1, X − centre, y − centre]
    centre: Floats
    low: Floats
    high: Floats
    through_origin: bool = False

    @cached_property
    def mean(self) -> Floats:
        mean: Floats = self.centre + self.R[0, 1:] / self.R[0, 0]
        return mean

    @property
    def pivot(self) -> Floats:
        """The point that a fit passes through: the means, or else the origin."""
        return np.zeros_like(self.centre) if self.through_origin else self.mean

    @cached_property
    def centred(self) -> Floats:
        """Stands in for [X y] less the pivot. The column of ones has taken the means out."""
        return (
            self.R[:, 1:] + self.R[:, :1] * self.centre if self.through_origin else self.R[1:, 1:]
        )

    @cached_property
    def deviation(self) -> Floats:
        """The population standard deviation, about the pivot."""
        deviation: Floats = length(self.centred) / np.sqrt(self.weight)
        return deviation

    @cached_property
    def magnitude(self) -> Floats:
        """The root mean square."""
        return np.hypot(self.pivot, self.deviation)

    @cached_property
    def varies(self) -> Flags:
        """False where max = min, or where they differ by rounding alone. The origin counts too."""
        width = self.magnitude if self.through_origin else self.high - self.low
        return width > 4 * np.spacing(self.magnitude)


def compress(rows: Rows, progress: Progress = unwatched) -> Compressed:
    return compress_parts(rows, ((0, which) for which in blocks(len(rows))), 1, progress)[0]


def compress_parts(
    rows: Rows, blocks: Iterable[tuple[int, slice | Ints]], parts: int, progress: Progress
) -> tuple[Compressed, ...]:
    """Compresses each part, in one pass. A block is a part's number and some of its rows."""
    count = len(rows)
    spaced = slice(0, count, max(1, count // _CENTRE_SAMPLE))
    sample, w = np.column_stack(rows.take(spaced)), rows.weights(spaced)
    _check_range(sample)
    # Any centre near the mean keeps the digits of a narrow column on a large offset.
    centre = sample.mean(axis=0) if w is None else (w / w.sum()) @ sample
    width = len(centre) + 1
    low, high = np.full((parts, width - 1), np.inf), np.full((parts, width - 1), -np.inf)
    triangles, counts, done = [Triangle(width) for _ in range(parts)], [0] * parts, 0
    weights, heaviest, room = np.zeros(parts), np.zeros(parts), np.empty(0)

    def laid_out(part: int, which: slice | Ints, w: Floats | None, above: int) -> Floats:
        """√w [1, X − centre, y − centre], column by column, below some rows that are left free."""
        nonlocal room
        X, y = rows.take(which)
        if len(room) < (above + len(y)) * width:
            room = np.empty(min(count, width + len(y) + 1) * width)
        stack = room[: (above + len(y)) * width].reshape((-1, width), order="F")
        block = stack[above:]
        block[:, 0], block[:, 1:-1], block[:, -1] = 1.0, X, y
        values = block[:, 1:]
        ends = np.array([values.min(axis=0), values.max(axis=0)])
        _check_range(ends)
        np.minimum(low[part], ends[0], out=low[part])
        np.maximum(high[part], ends[1], out=high[part])
        values -= centre
        if w is not None:
            block *= np.sqrt(w)[:, None]
        return stack

    with block_threads(width):
        for part, which in blocks:
            progress(done / count)
            w = rows.weights(which)
            added = triangles[part].add(partial(laid_out, part, which, w))
            weights[part] += added if w is None else w.sum()
            heaviest[part] = max(heaviest[part], 1.0 if w is None else w.max())
            counts[part] += added
            done += added
        Rs = [triangle.R() for triangle in triangles]
    sizes = zip(counts, weights.tolist(), heaviest.tolist(), strict=True)
    origin = rows.through_origin
    return tuple(_settled(n, Rs[k], centre, low[k], high[k], origin) for k, n in enumerate(sizes))


def merged(parts: Sequence[Compressed]) -> Compressed:
    """The rows of all these together: R of their stacked R, about one centre."""
    if len(parts) == 1:
        return parts[0]
    weight = sum(part.weight for part in parts)
    size = sum(part.count for part in parts), weight, max(part.heaviest for part in parts)
    centre = np.sum([part.mean * (part.weight / weight) for part in parts], axis=0)
    stack = np.empty((sum(len(part.R) for part in parts), len(centre) + 1), order="F")
    first = 0
    for part in parts:
        stack[first : first + len(part.R)] = part.R
        stack[first, 1:] += part.R[0, 0] * (part.centre - centre)
        first += len(part.R)
    low = np.min([part.low for part in parts], axis=0)
    high = np.max([part.high for part in parts], axis=0)
    with block_threads(stack.shape[1]):
        return _settled(size, triangle_of(stack), centre, low, high, parts[0].through_origin)


def _settled(
    size: tuple[int, float, float],
    R: Floats,
    centre: Floats,
    low: Floats,
    high: Floats,
    origin: bool,
) -> Compressed:
    """Clears the traces of rounding from a constant column."""
    constant = low == high
    R[:, 1:][:, constant] = 0.0
    return Compressed(*size, R, np.where(constant, low, centre), low, high, origin)


def block_threads(width: int) -> Any:
    """The context for a pass over narrow blocks, on which two threads are up to 6× slower."""
    return _blas().limit(limits=1 if width < WIDE else None, user_api="blas")


def check_weights(weights: Floats) -> None:
    if not (weights >= 0).all():
        raise UserError(say("A weight must be a number, 0 or more."))
    low, high = _WEIGHT_RANGE
    if not weights.any():
        raise UserError(say("Every weight is zero."))
    if not low <= weights.max() <= high:
        raise UserError(
            say("Use units that bring the weights between {low} and {high}.", low=low, high=high)
        )


def _check_range(values: Floats) -> None:
    largest = np.abs(values).max()
    if not math.isfinite(largest):
        raise UserError(say("The data holds NaN or infinity. Remove those rows."))
    if largest > LARGEST_VALUE:
        raise UserError(
            say("The data holds values beyond ±{limit}. Use larger units.", limit=LARGEST_VALUE)
        )


@cache
def _blas() -> Any:
    lapack()  # scipy brings its own BLAS, and the controller sees only those already loaded
    return ThreadpoolController()
