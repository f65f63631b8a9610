"""Which shaping fits which column."""

import numpy as np

from explorer.messages import Message, UserError, say
from explorer.study.data.selection import MAX_LEVELS, Selection
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table


def _count_codes(column: Column) -> int:
    """How many different values it has, or any count past the limit."""
    for values in (column.values[: 100 * MAX_LEVELS], column.values):
        if (count := len(np.unique(values[~np.isnan(values)]))) > MAX_LEVELS:
            break
    return count


def check_shaping(table: Table, selection: Selection) -> None:
    def kind(name: str) -> Kind:
        return Kind.TEXT if name in selection.categories else table.column(name).kind

    dated = {name for name, _part in selection.calendar}
    faults = [
        *(
            say("“{name}” is not a column of numbers, so it cannot be transformed.", name=name)
            for name, _transform in selection.transform
            if kind(name) is not Kind.NUMBER
        ),
        *(
            say("“{name}” holds categories, which have no powers.", name=name)
            for name, _highest in selection.power
            if kind(name) is Kind.TEXT
        ),
        *(
            say("“{name}” is given two different values of one setting.", name=name)
            for pairs in (selection.transform, selection.power, selection.baseline)
            for name, value in pairs
            if dict(pairs)[name] != value and not (pairs is selection.baseline and name in dated)
        ),
        *(
            say("“{name}” is not a column of dates, so it has no month, weekday or hour.", name=n)
            for n in dated
            if kind(n) is not Kind.DATE
        ),
        *(
            say("“{name}” has no categories, so it has no baseline.", name=name)
            for name, _level in selection.baseline
            if kind(name) is not Kind.TEXT and name not in dated
        ),
        *(
            say("“{name}” cannot interact with itself. Add its powers instead.", name=first)
            for first, second in selection.interact
            if first == second
        ),
        *filter(None, (coding_objection(table.column(name)) for name in selection.categories)),
    ]
    if faults:
        raise UserError(faults[0])


def coding_objection(column: Column) -> Message | None:
    """Why this column cannot be treated as categories."""
    if column.kind is Kind.DATE:
        return say("“{name}” is a date. Add its month, weekday or hour instead.", name=column.name)
    if _count_codes(column) > MAX_LEVELS:
        return say(
            "“{name}” has over {limit} different values, too many to treat as categories.",
            name=column.name,
            limit=MAX_LEVELS,
        )
    return None
