"""Which rows may test a model: how rows depend on one another, and a hold-out that respects it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import UserError, say
from explorer.model.validation.scheme import Dependence
from explorer.study.data.changes import as_read, changes_of, only_renamed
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
        dates = (c for c in map(table.column, selection.features) if c.kind is Kind.DATE)
        self._trends = [date for date in dates if _distinct(date.values) >= _FEWEST_TIMES]
        automatic = selection.split == "auto" and bool(self._trends) and not self.named
        self.forward = automatic or selection.split == "last"

    @cached_property
    def date(self) -> Column | None:
        """A date that every one of the rows has; one that the model uses, if there is one."""
        columns = *map(self._table.column, self._selection.inputs), *self._table.columns
        dates = (c for c in columns if c.kind is Kind.DATE and c.low < c.high)
        return next((c for c in dates if not np.isnan(c.values[self._rows]).any()), None)

    @cached_property
    def times(self) -> Floats:
        """Each row's date, or else its place in the file.

        A row with no date counts as early. A named group takes the time of its last row.
        """
        clock = self._trends[0] if self._trends else self.date or sorted_by(self._table.columns)
        every = clock.values if clock else np.arange(float(self._table.row_count))
        times: Floats = np.nan_to_num(every[self._rows], nan=-np.inf)
        if not self.named or (groups := self.groups) is None:
            return times
        latest = np.full(groups.max() + 1, -np.inf)
        np.maximum.at(latest, groups, times)
        return latest.take(groups)

    @cached_property
    def groups(self) -> Ints | None:
        if group := self._selection.group:
            return _groups_by(self._table.column(group).values[self._rows])
        return _copies([self._table.column(n).values[self._rows] for n in self._selection.inputs])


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


def _groups_by(values: Floats) -> Ints:
    """A group for each value. A gap is a group of its own."""
    return np.unique(values, return_inverse=True, equal_nan=False)[1]


def _copies(columns: Sequence[Floats]) -> Ints | None:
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


@dataclass(frozen=True, eq=False)
class Draw:
    """A hold-out over the rows of the table as read, so that no other choice moves a row.

    Studies keep it, as numpy does not promise the same shuffle from a seed for ever.
    """

    held: Flags  # by line; a line past its end is not held
    key: tuple[object, ...]

    @staticmethod
    def of(table: Table, selection: Selection, lines: Ints) -> "Draw":
        held = np.zeros(lines.max(initial=0) + 1, dtype=bool)
        held[lines] = True
        return Draw(held, _key(table, selection))


def _key(table: Table, selection: Selection) -> tuple[object, ...]:
    group = selection.group and table.names.index(selection.group)
    formula = changes_of(table).formulas.get(selection.group or "")
    forward = RowDependence(table, selection, slice(None)).forward
    return as_read(table).row_count, selection.holdout, selection.seed, group, formula, forward


def hold_out(
    table: Table, selection: Selection, usable: Ints, draws: Iterable[Draw]
) -> tuple[Flags, Draw | None]:
    """Which of the usable rows are held out. One of `draws` is kept to, where it fits."""
    key, dependence = _key(table, selection), RowDependence(table, selection, usable)
    draw = next((each for each in draws if each.key == key), None)
    if draw is None and not dependence.forward:
        group = only_renamed(table).column(selection.group) if selection.group else None
        drawn = _at_random(as_read(table), selection.holdout, selection.seed, group)
        draw = Draw.of(table, selection, as_read(table).lines[drawn])
    if draw is None:
        held = _latest(dependence.times, selection.holdout)
    else:
        held = np.append(draw.held, False).take(table.lines[usable], mode="clip")
    if len(held) - np.count_nonzero(held) < 2:
        raise UserError(say("The hold-out leaves fewer than 2 rows to train on. Make it smaller."))
    return held, draw


def _at_random(table: Table, share: float, seed: int, group: Column | None) -> Flags:
    """A random share of the rows. A named group, or copies in all but an id, stay together."""
    rows = slice(None) if table.masked is None else ~table.masked
    if group is None:
        groups = _copies([column.values[rows] for column in table.columns if not column.is_id])
    else:
        groups = _groups_by(group.values[rows])
    random, held = np.random.default_rng(seed), np.zeros(table.row_count, dtype=bool)
    if groups is None:
        flags = _latest(np.arange(float(table.data_count)), share)
        random.shuffle(flags)
    else:
        flags = _latest(random.random(groups.max() + 1)[groups], share)
    held[rows] = flags
    return held


def _latest(times: Floats, share: float) -> Flags:
    """The latest share of the rows, and at least one. Rows of one time stay together."""
    wanted = max(1, round(len(times) * share))
    edge = np.partition(times, -wanted)[-wanted]
    without, with_edge = times > edge, times >= edge
    fewer, more = np.count_nonzero(without), np.count_nonzero(with_edge)
    nearer = wanted - fewer < more - wanted or len(times) - more < 2
    return np.asarray(without if fewer and nearer else with_edge)
