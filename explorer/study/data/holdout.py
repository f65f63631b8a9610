"""Which rows are held out."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import UserError, say
from explorer.study.data.changes import as_read, changes_of, only_renamed
from explorer.study.data.dependence import RowDependence, copies, groups_by
from explorer.study.data.selection import Selection
from explorer.tables.table import Column, Table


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
    """A named group, or rows that are copies in all but an id, go to one side together."""
    rows = slice(None) if table.masked is None else ~table.masked
    if group is None:
        groups = copies([column.values[rows] for column in table.columns if not column.is_id])
    else:
        groups = groups_by(group.values[rows])
    random, held = np.random.default_rng(seed), np.zeros(table.row_count, dtype=bool)
    if groups is None:
        flags = _latest(np.arange(float(table.data_count)), share)
        random.shuffle(flags)
    else:
        flags = _latest(random.random(groups.max() + 1)[groups], share)
    held[rows] = flags
    return held


def _latest(times: Floats, share: float) -> Flags:
    """About that share of the rows, and at least one. Rows of one time stay together."""
    wanted = max(1, round(len(times) * share))
    edge = np.partition(times, -wanted)[-wanted]
    without, with_edge = times > edge, times >= edge
    fewer, more = np.count_nonzero(without), np.count_nonzero(with_edge)
    nearer = wanted - fewer < more - wanted or len(times) - more < 2
    return np.asarray(without if fewer and nearer else with_edge)
