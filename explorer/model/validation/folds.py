"""One R for each fold. R factors merge by stacking, so no fold's fit needs the rows again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import Compressed, compress_parts, merged
from explorer.model.rows import BLOCK_ROWS, Rows
from explorer.model.validation.scheme import Scheme
from explorer.progress import Progress, unwatched

_BLOCK_CELLS = 130_000


@dataclass(frozen=True, eq=False)
class Folds:
    scheme: Scheme
    parts: tuple[Compressed, ...]

    @staticmethod
    def of(rows: Rows, scheme: Scheme, progress: Progress = unwatched) -> "Folds":
        width = rows.take(slice(1))[0].shape[1]
        # A fold's rows are a copy, so wide ones come fewer at a time.
        most = min(BLOCK_ROWS, max(_BLOCK_CELLS // width, 8 * width))
        return Folds(scheme, compress_parts(rows, scheme.blocks(most), scheme.parts, progress))

    @property
    def held(self) -> tuple[Compressed, ...]:
        """The rows of each fold."""
        return self.parts[self.scheme.forward :]

    def training(self) -> Iterator[Compressed]:
        """The rows that each fold is predicted from. Only a few are in memory at once."""
        if not self.scheme.forward:
            yield from _all_but_each(self.parts, ())
            return
        before = self.parts[0]
        for part in self.held:
            yield before
            before = merged([before, part])


def _all_but_each(parts: Sequence[Compressed], rest: Sequence[Compressed]) -> Iterator[Compressed]:
    """Merges by halves, which takes K log K merges and not K²."""
    if len(parts) == 1:
        yield rest[0]
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    yield from _all_but_each(left, [merged([*rest, *right])])
    yield from _all_but_each(right, [merged([*rest, *left])])


def about(data: Compressed, means: Floats) -> Floats:
    """Stands in for these rows' [X y] less other rows' means."""
    return data.R[:, 1:] + data.R[:, :1] * (data.centre - means)


def squared_errors(held: Compressed, means: Floats, coefficients: Floats) -> Floats:
    """eᵀe on these rows of fits that pass through `means`, one to a row of `coefficients`."""
    with np.errstate(over="ignore", invalid="ignore"):
        columns = about(held, means)
        e = columns[:, -1] - coefficients @ columns[:, :-1].T
        squares: Floats = np.vecdot(e, e)
    return np.where(np.isnan(squares), np.inf, squares)
