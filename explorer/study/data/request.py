"""Flags or Python keywords → a selection. What was asked for is either done or refused."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.messages import UserError, say
from explorer.study.data.defaults import choose
from explorer.study.data.filters import check_typed
from explorer.study.data.selection import COLUMN_SHAPING, Selection
from explorer.study.data.shaping import with_names
from explorer.tables.table import Table, find_name


def requested(
    table: Table, target: str | None = None, features: Sequence[str] | None = None, **asked: Any
) -> Selection:
    """Columns may be given by position, and lists and dicts in place of tuples."""
    declared = Selection.declarations()
    for key in asked.keys() & declared.keys():
        asked[key] = declared[key].form.from_flag(asked[key])
        declared[key].check(asked[key])
    if "baseline" in asked:
        asked["baseline"] = tuple(_parted(table, *pair) for pair in asked["baseline"])
    asked |= with_names(asked, lambda name: table.column(name).name)
    selection = replace(choose(table, target, features), **asked)
    _check_all_used(selection, asked)
    for test in selection.where:
        check_typed(table, test)
    excluded = selection.exclude_lines  # `setdiff1d` would hash every line of the table
    if absent := sorted({*excluded} - {*table.lines[np.isin(table.lines, excluded)].tolist()}):
        raise UserError(
            say(
                "These lines hold no row of the table: {lines}. Its rows run from line {first} to "
                "{last}.",
                lines=tuple(absent),
                first=str(table.lines[0]),
                last=str(table.lines[-1]),
            )
        )
    return selection


def _parted(table: Table, column: str, level: str) -> tuple[str, str]:
    """COL=LEVEL is cut at its last “=”, which may belong to the level, as in income=<=50K."""
    shorter, rest = column, level
    while find_name(table.names, shorter) is None and "=" in shorter:
        shorter, _equals, tail = shorter.rpartition("=")
        rest = f"{tail}={rest}"
    return shorter, rest


def _check_all_used(selection: Selection, asked: dict[str, Any]) -> None:
    """A selection forgets the shaping of a column that it does not use."""
    for key in COLUMN_SHAPING:
        for item in asked.get(key, ()):
            if unused := selection.unused_in(key, item):
                flag = Selection.declarations()[key].flag
                raise UserError(
                    say(
                        "“{name}” is not a feature, so {flag} cannot apply to it.",
                        name=unused[0],
                        flag=flag,
                    )
                )
