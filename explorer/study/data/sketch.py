"""A dataset while one of its rows is dragged. The other rows are compressed once, at the start."""

from dataclasses import replace

import numpy as np

from explorer.messages import UserError, say
from explorer.model.linalg.compress import compress, merged
from explorer.model.linalg.least_squares import solve
from explorer.model.problem import Problem
from explorer.study.data.dataset import Dataset, Part
from explorer.study.data.sampling import Points

MAX_CELLS = 25_000_000  # taking hold of a point would stall the window beyond this


class Sketch:
    """It is for drawing only: each move overwrites the columns that the last one gave out."""

    def __init__(self, dataset: Dataset, row: int, feature: str | None) -> None:
        self.row, self._dataset, self._feature = row, dataset, feature
        held = dataset.holdout
        self._part = held if held and row in held.rows.every else dataset.train
        if self._part.count * (len(dataset.terms) + 1) > MAX_CELLS:
            raise UserError(
                say("Points can be dragged in up to {limit} cells of a table.", limit=MAX_CELLS)
            )
        rows = self._part.rows
        values = {name: v.copy() if name == feature else v for name, v in rows.values.items()}
        self._rows, every = replace(rows, values=values, y=rows.y.copy()), rows.every
        self._rest = compress(self._rows.of(every[every != row])) if len(every) > 1 else None
        self.cells: dict[str, float] = {}  # what the row holds now, in the table's own units

    def moved(self, cells: dict[str, float]) -> Dataset:
        """Raises UserError where the row cannot be there, as at the logarithm of 0."""
        dataset, rows, transform = self._dataset, self._rows, self._dataset.design.transform
        y = np.array([cells[dataset.selection.target]])
        rows.y[self.row] = (transform.forward(y) if transform else y)[0]
        if self._feature:
            rows.values[self._feature][self.row] = cells[self._feature]
        own = compress(rows.of(np.array([self.row])))
        data = merged([self._rest, own]) if self._rest else own
        part = Part(rows, data, self._with_the_row(self._part.sample))
        if self._part is dataset.train:
            problem = Problem(
                rows, data, dataset.design.loss, dataset.problem.dependence, solve(data)
            )
            moved = replace(dataset, train=part, problem=problem, rows_key=())
        else:
            train = replace(dataset.train, rows=rows.of(dataset.train.rows.index))
            moved = replace(dataset, train=train, holdout=part, supported=part, rows_key=())
        vars(moved)["plotted"] = tuple(map(self._with_the_row, dataset.plotted))
        self.cells = cells
        return moved

    def _with_the_row(self, points: Points) -> Points:
        X, y, at = points.X.copy(order="K"), points.y.copy(), points.rows == self.row
        X[at], y[at] = self._rows.of(np.array([self.row])).take(slice(None))
        return Points(points.rows, X, y)
