"""Gaps that cost many rows: which columns cause it, and the two ways out."""

from dataclasses import replace

import numpy as np

from explorer.messages import say, say_count, shortened
from explorer.model.settings import Settings
from explorer.study.data.defaults import costly
from explorer.study.data.notes import counted
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import without
from explorer.study.data.usable import wanted_rows
from explorer.study.explain.verdict import Fix, Tone, Verdict
from explorer.tables.table import Table

_NAMED = 4


def about_gaps(table: Table, selection: Selection, then: Settings | None = None) -> Verdict | None:
    """With `then`, either fix goes on to train. Neither would save a row that lacks its target."""
    gappy = [column for column in map(table.column, selection.inputs) if column.missing]
    if selection.fill or not gappy:
        return None
    wanted = wanted_rows(table, selection) & ~np.isnan(table.column(selection.target).values)
    rows = int(np.count_nonzero(wanted))
    gaps = {column.name: np.flatnonzero(np.isnan(column.values) & wanted) for column in gappy}
    causes = {name: len(gaps[name]) for name in costly(gaps, rows)}
    if not causes:
        return None
    lost = int(np.count_nonzero(np.bincount(np.concatenate([*gaps.values()]))))
    named = counted({shortened(name, 24): causes[name] for name in [*causes][:_NAMED]})
    cause = say("They are missing {columns}.", columns=named)
    if others := len(causes) - len(named):
        cause = say("They are missing {columns} and {others} more.", columns=named, others=others)
    narrowed = without(selection, causes)
    leave = say_count("Leave it out", "Leave those {count} out", len(causes))
    return Verdict(
        Tone.WARNING,
        say("Gaps cost {lost} of {rows} rows.", lost=lost, rows=rows),
        cause,
        Fix(say("Fill the gaps"), then, selection=replace(selection, fill=True)),
        Fix(leave, then, selection=narrowed) if narrowed.inputs else None,
    )
