"""A dataset while one of its rows is dragged. The other rows are compressed once, at the start."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.messages import UserError, say
from explorer.model.linalg.compress import compress, merged
from explorer.model.linalg.least_squares import solve
from explorer.study.data.dataset import Dataset, Part
from explorer.study.data.terms import TermRows

MAX_CELLS = 25_000_000  # taking hold of a point would stall the window beyond this


class Sketch:
    """It is for drawing only: each move overwrites the columns that the last one gave out."""

    def __init__(self, dataset: Dataset, row: int, feature: str | None) -> None:
        self.row, self._dataset, self._feature = row, dataset, feature
        held = dataset.holdout
        self._part = held if held and row in held.sample_rows else dataset.train
        if self._part.count * (len(dataset.terms) + 1) > MAX_CELLS:
            raise UserError(
                say("Points can be dragged in up to {limit} cells of a table.", limit=MAX_CELLS)
            )
        self._y = dataset.y.copy()
        self._values = {
            name: values.copy() if name == feature else values
            for name, values in dataset.values.items()
        }
        self._rows = TermRows(dataset.design, self._values, self._y, self._part.rows.index)
        every = self._rows.in_table(np.arange(self._part.count))
        self._rest = compress(self._rows.of(every[every != row])) if len(every) > 1 else None
        self.cells: dict[str, float] = {}  # what the row holds now, in the table's own units

    def moved(self, cells: dict[str, float]) -> Dataset:
        """Raises UserError where the row cannot be there, as at the logarithm of 0."""
        dataset, transform = self._dataset, self._dataset.design.transform
        y = np.array([cells[dataset.selection.target]])
        self._y[self.row] = (transform.forward(y) if transform else y)[0]
        if self._feature:
            self._values[self._feature][self.row] = cells[self._feature]
        part = self._with_the_row(self._part)
        changes: dict[str, Any] = {"values": self._values, "y": self._y, "rows_key": ("", -1, 0)}
        if self._part is dataset.train:
            changes |= {"train": part, "exact": solve(part.compressed)}
        else:
            changes |= {"holdout": part}
        self.cells = cells
        return replace(dataset, **changes)

    def _with_the_row(self, part: Part) -> Part:
        alone = self._rows.of(np.array([self.row]))
        own = compress(alone)
        X, y, at = part.sample_X.copy(order="K"), part.sample_y.copy(), part.sample_rows == self.row
        X[at], y[at] = alone.take(slice(None))
        compressed = merged([self._rest, own]) if self._rest else own
        return Part(self._rows, compressed, part.sample_rows, X, y)
