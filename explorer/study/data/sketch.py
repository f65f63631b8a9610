"""A dataset while one of its rows is dragged. The other rows are compressed once, at the start."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from explorer.messages import UserError, say
from explorer.model.linalg.compress import compress, merged
from explorer.model.linalg.least_squares import solve
from explorer.model.problem import Problem
from explorer.study.data.dataset import Dataset, Part, RowSample

MAX_CELLS = 25_000_000  # taking hold of a point would stall the window beyond this
_MAX_REFITTED_CELLS = 50_000  # where each move takes Newton's method


class Sketch:
    """A dataset to draw during a drag. Each move overwrites the columns that the last gave out."""

    def __init__(self, dataset: Dataset, row: int, features: Collection[str]) -> None:
        self.row, self._dataset, self._features = row, dataset, features
        held = dataset.holdout
        self._part = held if held and row in held.rows.every else dataset.train
        limit = MAX_CELLS if dataset.design.loss.quadratic else _MAX_REFITTED_CELLS
        if self._part.count * (len(dataset.terms) + 1) > limit:
            raise UserError(
                say("Points can be dragged in up to {limit} cells of a table.", limit=limit)
            )
        rows = self._part.rows
        values = {name: v.copy() if name in features else v for name, v in rows.values.items()}
        self._rows, every = replace(rows, values=values, y=rows.y.copy()), rows.every
        self._rest = compress(self._rows.of(every[every != row])) if len(every) > 1 else None
        self.cells: dict[str, float] = {}  # what the row holds now, in the table's own units

    def moved(self, cells: dict[str, float]) -> Dataset:
        """The dataset with the row moved. Raises UserError where it cannot be, as at log 0."""
        dataset, rows, transform = self._dataset, self._rows, self._dataset.design.transform
        if dataset.selection.target in cells:
            y = np.array([cells[dataset.selection.target]])
            rows.y[self.row] = (transform.forward(y) if transform else y)[0]
        for name in self._features:
            rows.values[name][self.row] = cells[name]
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

    def _with_the_row(self, points: RowSample) -> RowSample:
        X, y, at = points.X.copy(order="K"), points.y.copy(), points.rows == self.row
        X[at], y[at] = self._rows.of(np.array([self.row])).take(slice(None))
        return RowSample(points.rows, X, y)
