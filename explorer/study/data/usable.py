"""Which rows a model can use, and why not the others."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from explorer.arrays import Flags, Ints
from explorer.messages import Message, UserError, joined, say_count
from explorer.progress import Progress
from explorer.study.data import filters, notes
from explorer.study.data.selection import Selection
from explorer.study.data.terms import TRANSFORMS
from explorer.tables.table import Table


@dataclass(frozen=True, eq=False)
class Usable:
    """The rows that are left out, as flags by row of the table, and the notes that say why."""

    left_out: Flags
    unwanted: Flags  # filtered out, or excluded
    excluded: Flags  # by hand, of the rows that would be used otherwise
    notes: tuple[Message, ...]


def wanted_rows(table: Table, selection: Selection) -> Flags:
    """Those that pass the filters and are not excluded."""
    return _passing(table, selection) & ~np.isin(table.lines, selection.exclude_lines)


def _passing(table: Table, selection: Selection) -> Flags:
    passed = filters.passing(table, selection.where)
    return passed if table.masked is None else passed & ~table.masked


def usable_rows(table: Table, selection: Selection, progress: Progress) -> Usable:
    told = []
    failed = ~_passing(table, selection)
    if selection.where:
        told.append(_about_filters(selection, table.data_count, int(np.count_nonzero(~failed))))
    by_hand = np.zeros_like(failed)
    if selection.exclude_lines:
        by_hand = np.isin(table.lines, selection.exclude_lines) & ~failed
    if by_hand.any():
        told.append(_about_excluded(table, by_hand))
    wanted = ~(failed | by_hand)

    gaps, unfit = {}, np.zeros_like(failed)
    needed = selection.target, *selection.multipliers
    for name in (*(() if selection.fill else selection.inputs), *needed):
        progress(0.0)
        if table.column(name).missing:
            missing = np.isnan(table.column(name).values)
            unfit |= missing
            gaps[name] = int(np.count_nonzero(missing & wanted))
    gaps = {name: gaps[name] for name in sorted(gaps, key=lambda name: -gaps[name]) if gaps[name]}
    gappy = np.flatnonzero(unfit & wanted)
    if len(gappy):
        told.append(notes.about_gaps(table, gappy, gaps, selection.target))

    for name, transform in selection.transform:
        outside = TRANSFORMS[transform].refuses(table.column(name).values)
        if len(rows := np.flatnonzero(outside & wanted & ~unfit)):
            told.append(notes.about_domain(table, rows, name, TRANSFORMS[transform]))
        unfit |= outside
    for name in selection.multipliers:
        weightless = table.column(name).values == 0
        if len(rows := np.flatnonzero(weightless & wanted & ~unfit)):
            told.append(_about_weightless(table, rows, name))
        unfit |= weightless

    left_out = unfit | ~wanted
    count = table.row_count - int(np.count_nonzero(left_out))
    if count < 2:
        only_gaps = len(told) == bool(len(gappy))
        raise UserError(notes.too_few_rows(count, gaps) if only_gaps else _too_few(count, told))
    return Usable(left_out, ~wanted, by_hand & ~unfit, tuple(told))


def _about_filters(selection: Selection, rows: int, passed: int) -> Message:
    return say_count(
        "{count} of {rows} rows passes the filter: {tests}.",
        "{count} of {rows} rows pass the filter: {tests}.",
        passed,
        rows=rows,
        tests=tuple(map(filters.worded, selection.where)),
    )


def _about_excluded(table: Table, excluded: Flags) -> Message:
    rows = np.flatnonzero(excluded)
    return say_count(
        "{count} row was excluded by choice: line {lines}.",
        "{count} rows were excluded by choice: lines {lines}.",
        len(rows),
        lines=notes.lines_of(table, rows),
    )


def _about_weightless(table: Table, rows: Ints, name: str) -> Message:
    return say_count(
        "{count} row was left out for a 0 in “{name}”: line {lines}.",
        "{count} rows were left out for a 0 in “{name}”: lines {lines}.",
        len(rows),
        name=name,
        lines=notes.lines_of(table, rows),
    )


def _too_few(count: int, causes: list[Message]) -> Message:
    first = say_count(
        "A fit needs at least 2 rows, and {count} is left.",
        "A fit needs at least 2 rows, and {count} are left.",
        count,
    )
    return reduce(joined, causes, first)
