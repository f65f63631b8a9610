"""Whether a table's rows are in order of time, so that random folds would see the future."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_TIME = re.compile(
    r"(?i)(?:.*[\W_])?(?:year|yr|quarter|month|week|day|date|time|timestamp|period"
    r"|ano|trimestre|m[eê]s|semana|dia|data|tempo|per[ií]odo)"
)
_FEWEST_TIMES = 5  # a table that is sorted by three years is no series
_clocks: WeakKeyDictionary[Table, Column | None] = WeakKeyDictionary()


def clock_of(table: Table) -> Column | None:
    """A date, or a number that is named as a time, which never goes back down the rows."""
    if table not in _clocks:
        _clocks[table] = next(filter(_keeps_time, table.columns), None)
    return _clocks[table]


def _keeps_time(column: Column) -> bool:
    named = column.kind is Kind.NUMBER and _TIME.fullmatch(column.name)
    if not (named or column.kind is Kind.DATE):
        return False
    steps = np.diff(column.values[~np.isnan(column.values)])
    return bool((steps >= 0).all() and np.count_nonzero(steps) + 1 >= _FEWEST_TIMES)
