"""What each line of a file was taken for, and the options that take it otherwise."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from explorer.tables.options import NO_HEADER, Kind, ReadOptions, Way, alternatives
from explorer.tables.table import Table, find_column


class Role(StrEnum):
    HEADER = "header"
    DATA = "data"
    SUSPECT = "suspect"  # in the table, but masked
    SKIPPED = "skipped"


def role_of(table: Table, line: int) -> Role:
    """What the row that starts on a line was taken for."""
    if line in table.spec.rows.header:
        return Role.HEADER
    if line in table.suspects:
        return Role.SUSPECT
    row = int(np.searchsorted(table.lines, line))
    return Role.DATA if row < table.row_count and table.lines[row] == line else Role.SKIPPED


def moved_header(options: ReadOptions, line: int | None) -> ReadOptions:
    """The options with another header, less what was chosen by the old one's names."""
    below = line or 0
    return replace(
        options,
        header_row=line,
        kinds={},
        ways=(),
        last_row=options.last_row if (options.last_row or 0) > below else None,
        keep_lines=tuple(kept for kept in options.keep_lines if kept > below),
    )


def can_restore(table: Table, line: int) -> bool:
    """Whether a line can be made data. One above the names cannot."""
    return role_of(table, line) is not Role.DATA and line > table.layout.header_row


def restoring(table: Table, line: int, on: bool = True) -> ReadOptions:
    options = table.options
    others = {*options.keep_lines} - {line}
    if on and line == table.layout.header_row:
        return moved_header(options, NO_HEADER)
    if on and options.last_row is not None and line > options.last_row:
        options = replace(options, last_row=line)
    return replace(options, keep_lines=tuple(sorted(others | {line} if on else others)))


def with_kind(table: Table, name: str, kind: Kind | None) -> ReadOptions:
    name = _name_in_file(table, name)
    kinds = {key: old for key, old in table.options.kinds.items() if not _same(table, key, name)}
    return replace(table.options, kinds=kinds if kind is None else kinds | {name: kind})


def with_way(table: Table, name: str, way: Way, on: bool = True) -> ReadOptions:
    """The options with a column's way set or, with `on` false, left to the reader again."""
    name = _name_in_file(table, name)
    ways = tuple(
        (key, old)
        for key, old in table.options.ways
        if old not in alternatives(way) or not _same(table, key, name)
    )
    return replace(table.options, ways=(*ways, (name, way)) if on else ways)


def _name_in_file(table: Table, name: str) -> str:
    """A column's name before any renaming."""
    return table.spec.names[table.column(name).position]


def _same(table: Table, one: str, other: str) -> bool:
    names = [name for name in table.spec.names if name]
    return find_column(names, one) == find_column(names, other)
