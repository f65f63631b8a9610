"""Which rows a model can use, and why not the others."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from explorer.arrays import Flags
from explorer.messages import Message, UserError, joined, say, say_count
from explorer.progress import Progress
from explorer.study.data import filters
from explorer.study.data.notes import counted, lines_of
from explorer.study.data.selection import Selection
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.tables.note import Lines, Offer, noted
from explorer.tables.table import Table


@dataclass(frozen=True, eq=False)
class Usable:
    """The rows that are left out, as flags by row of the table, and the notes that say why."""

    left_out: Flags
    unwanted: Flags  # filtered out, or excluded
    excluded: Flags  # by hand, of the rows that would be used otherwise
    notes: tuple[Message, ...]


def wanted_rows(table: Table, selection: Selection) -> Flags:
    """The rows that pass the filters and are not excluded."""
    return _passing(table, selection) & ~np.isin(table.lines, selection.exclude_lines)


def _passing(table: Table, selection: Selection) -> Flags:
    passed = filters.passing(table, selection.where)
    return passed if table.masked is None else passed & ~table.masked


def usable_rows(table: Table, selection: Selection, progress: Progress) -> Usable:
    passed = _passing(table, selection)
    by_hand = np.zeros_like(passed)
    if selection.exclude_lines:
        by_hand = np.isin(table.lines, selection.exclude_lines) & passed
    wanted, told = passed & ~by_hand, [*_about_choices(table, selection, passed, by_hand)]

    gaps, unfit = Counter[str](), np.zeros_like(passed)
    needed = selection.target, *selection.multipliers
    for name in (*(() if selection.fill else selection.inputs), *needed):
        progress(0.0)
        if table.column(name).missing:
            missing = np.isnan(table.column(name).values)
            unfit |= missing
            gaps[name] = int(np.count_nonzero(missing & wanted))
    worst_first = dict((+gaps).most_common())
    if len(gappy := np.flatnonzero(unfit & wanted)):
        told.append(_about_gaps(lines_of(table, gappy), worst_first, selection.target))

    for name, key in selection.transform:
        outside = TRANSFORMS[key].refuses(table.column(name).values)
        if len(rows := np.flatnonzero(outside & wanted & ~unfit)):
            note = lines_of(table, rows).say_count(
                "{count} row was left out for its “{name}”, as {need}: line {lines}.",
                "{count} rows were left out for their “{name}”, as {need}: lines {lines}.",
                name=name,
                need=TRANSFORMS[key].need,
            )
            told.append(note)
        unfit |= outside
    for name in selection.multipliers:
        weightless = table.column(name).values == 0
        if len(rows := np.flatnonzero(weightless & wanted & ~unfit)):
            note = lines_of(table, rows).say_count(
                "{count} row was left out for a 0 in “{name}”: line {lines}.",
                "{count} rows were left out for a 0 in “{name}”: lines {lines}.",
                name=name,
            )
            told.append(note)
        unfit |= weightless

    left_out = unfit | ~wanted
    if (count := table.row_count - int(np.count_nonzero(left_out))) < 2:
        raise UserError(_too_few(count, worst_first, told))
    return Usable(left_out, ~wanted, by_hand & ~unfit, tuple(told))


def _about_choices(
    table: Table, selection: Selection, passed: Flags, by_hand: Flags
) -> Iterator[Message]:
    if selection.where:
        yield say_count(
            "{count} of {rows} rows passes the filter: {tests}.",
            "{count} of {rows} rows pass the filter: {tests}.",
            int(np.count_nonzero(passed)),
            rows=table.data_count,
            tests=tuple(map(filters.worded, selection.where)),
        )
    if by_hand.any():
        yield lines_of(table, np.flatnonzero(by_hand)).say_count(
            "{count} row was excluded by choice: line {lines}.",
            "{count} rows were excluded by choice: lines {lines}.",
        )


def _about_gaps(lines: Lines, gaps: Mapping[str, int], target: str) -> Message:
    message = lines.say_count(
        "{count} row was left out for a missing value in {columns}: line {lines}.",
        "{count} rows were left out for missing values in {columns}: lines {lines}.",
        columns=counted(gaps),
    )
    saves_rows = lines.count > gaps.get(target, 0)  # a target is never filled
    fill = Offer(say("Fill the gaps"), selection={"fill": True})
    return noted(message, fill if saves_rows else None)


def _too_few(count: int, gaps: Mapping[str, int], causes: list[Message]) -> Message:
    if not causes and count:
        return say("A fit needs at least 2 rows, and this table has only one.")
    if not causes:
        return say("A fit needs at least 2 rows, and this table has none.")
    if gaps and len(causes) == 1:
        return say_count(
            "A fit needs at least 2 rows, and {count} is complete. Values are missing in "
            "{columns}.",
            "A fit needs at least 2 rows, and {count} are complete. Values are missing in "
            "{columns}.",
            count,
            columns=counted(gaps),
        )
    first = say_count(
        "A fit needs at least 2 rows, and {count} is left.",
        "A fit needs at least 2 rows, and {count} are left.",
        count,
    )
    return reduce(joined, causes, first)
