"""How a table's rows depend on one another: through time, a named group, or by being copies."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats, Ints
from explorer.model.validation.scheme import Dependence
from explorer.study.data.selection import Selection
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_TIME = re.compile(
    r"(?i)(?:.*[\W_])?(?:(?P<year>year|yr|ano)|quarter|month|week|day|date|time|timestamp|period"
    r"|trimestre|m[eê]s|semana|dia|data|tempo|per[ií]odo)"
)
_FEWEST_TIMES = 5  # three years are categories, and no series
_IN_ORDER = 0.75  # of a panel's steps; the others go back to start its next series
_SAMPLE_ROWS = 5_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class RowDependence(Dependence):
    """The dependence among some rows of a table, under a selection."""

    def __init__(self, table: Table, selection: Selection, rows: Ints | slice) -> None:
        self._table, self._selection, self._rows = table, selection, rows
        self.named = selection.group is not None
        columns = map(table.column, selection.features)
        trends = [
            c for c in columns if c.kind is Kind.DATE and _distinct(c.values) >= _FEWEST_TIMES
        ]
        automatic = selection.split == "auto" and bool(trends) and not self.named
        self.forward = automatic or selection.split == "last"
        self._trends = trends

    @cached_property
    def clock(self) -> Column | None:
        """The column that orders the rows in time. With none, the file's order does."""
        columns = *map(self._table.column, self._selection.inputs), *self._table.columns
        dates = (c for c in columns if c.kind is Kind.DATE and c.low < c.high)
        whole = (c for c in dates if not np.isnan(c.values[self._rows]).any())
        return next(iter(self._trends), None) or next(whole, None) or sorted_by(self._table.columns)

    @cached_property
    def times(self) -> Floats:
        """A row with no date counts as early. A named group takes the time of its last row."""
        every = self.clock.values if self.clock else np.arange(float(self._table.row_count))
        times: Floats = np.nan_to_num(every[self._rows], nan=-np.inf)
        if not self.named or (groups := self.groups) is None:
            return times
        latest = np.full(groups.max() + 1, -np.inf)
        np.maximum.at(latest, groups, times)
        return latest.take(groups)

    @cached_property
    def groups(self) -> Ints | None:
        if group := self._selection.group:
            return groups_by(self._table.column(group).values[self._rows])
        return copies([self._table.column(n).values[self._rows] for n in self._selection.inputs])


def sorted_by(columns: Iterable[Column]) -> Column | None:
    """A date, or a number that is named as a time, which the rows follow either way."""
    for column in columns:
        named = _TIME.fullmatch(column.name) if column.kind is Kind.NUMBER else None
        if named or column.kind is Kind.DATE:
            steps = np.diff(column.values[: 10 * _SAMPLE_ROWS])
            up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
            share = 1.0 if named and not named["year"] else _IN_ORDER  # months go round
            if max(up, down) >= share * (up + down) and _distinct(column.values) >= _FEWEST_TIMES:
                return column
    return None


def groups_by(values: Floats) -> Ints:
    """A group for each value. A gap is a group of its own."""
    return np.unique(values, return_inverse=True, equal_nan=False)[1]


def copies(columns: Sequence[Floats]) -> Ints | None:
    """Groups of rows that are alike in every column; None if there are none, or by chance alone.

    Chance explains them where the columns' values allow few combinations for so many rows.
    """
    combinations = 1
    if not any((combinations := combinations * _distinct(c)) > 2 * len(c) for c in columns):
        return None
    prints = fingerprints(columns)
    if np.diff(np.sort(prints)).all():
        return None
    return np.unique(prints, return_inverse=True)[1]


def fingerprints(columns: Iterable[Floats]) -> NDArray[np.uint64]:
    """A hash of each row."""
    prints = np.zeros(1, dtype=np.uint64)
    for values in columns:
        bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
        prints = (prints ^ (prints >> np.uint64(32)) ^ bits) * _MIXER
    return prints


def _distinct(values: Floats) -> int:
    return len(np.unique(values[:: len(values) // _SAMPLE_ROWS + 1]))
