"""A study's table, with the values that its runs were trained on."""

from dataclasses import replace

import numpy as np

from explorer.messages import UserError, say
from explorer.progress import Progress, stage
from explorer.tables.note import noted, offer
from explorer.tables.options import ReadOptions
from explorer.tables.reader import read, read_table
from explorer.tables.source import Source
from explorer.tables.spec import ReadSpec
from explorer.tables.table import Table


def read_as_saved(source: Source, saved: ReadSpec | ReadOptions, progress: Progress) -> Table:
    """Today's reading is taken, for its notes, if it agrees. A version 1 study has only options."""
    if isinstance(saved, ReadOptions):
        return read_table(source, saved, progress)
    options = saved.options
    try:
        today = read_table(source, options, stage(progress, 0, 0.7))
    except UserError:
        today = None
    if today and today.spec == saved:
        return today
    then = read(source, saved, stage(progress, 0.7, 1))
    if today is None or _agree(today, then):
        return today or then
    message = say(
        "This study keeps the table as it was read when the study was saved. Opened afresh, the "
        "file would be read differently."
    )
    note = noted(message, offer(say("Read it afresh"), **vars(options)))
    return replace(then, notes=(note, *then.notes))


def _agree(one: Table, other: Table) -> bool:
    if one.names != other.names or not np.array_equal(one.lines, other.lines):
        return False
    return one.suspects.keys() == other.suspects.keys() and all(
        (a.kind, a.levels) == (b.kind, b.levels) and np.array_equal(a.values, b.values, True)
        for a, b in zip(one.columns, other.columns, strict=True)
    )
