"""What each line of a file was taken for, and the options that take it otherwise."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from explorer.tables.options import NO_HEADER, RIVAL_WAYS, Kind, ReadOptions, Way
from explorer.tables.table import Table, find_column


class Role(StrEnum):
    HEADER = "header"
    DATA = "data"
    SUSPECT = "suspect"  # in the table, but masked
    SKIPPED = "skipped"


def role_of(table: Table, line: int) -> Role:
    """Of the line on which a row starts."""
    if line in table.spec.rows.header:
        return Role.HEADER
    if line in table.suspects:
        return Role.SUSPECT
    row = int(np.searchsorted(table.lines, line))
    return Role.DATA if row < table.row_count and table.lines[row] == line else Role.SKIPPED


def with_header(table: Table, line: int | None) -> ReadOptions:
    """`line` may be NO_HEADER, or None for the reader's guess."""
    return moved_header(table.options, line)


def moved_header(options: ReadOptions, line: int | None) -> ReadOptions:
    """Other names come with another header, so what was chosen by name is dropped."""
    below = line or 0
    return replace(
        options,
        header_row=line,
        kinds={},
        ways=(),
        last_row=options.last_row if (options.last_row or 0) > below else None,
        keep_lines=tuple(kept for kept in options.keep_lines if kept > below),
    )


def with_last_row(table: Table, line: int | None) -> ReadOptions:
    return replace(table.options, last_row=line)


def can_restore(table: Table, line: int) -> bool:
    """A line above the names cannot be data, short of choosing another header."""
    return role_of(table, line) is not Role.DATA and line > table.layout.header_row


def restoring(table: Table, line: int, on: bool = True) -> ReadOptions:
    options = table.options
    others = {*options.keep_lines} - {line}
    if on and line == table.layout.header_row:
        return with_header(table, NO_HEADER)
    if on and options.last_row is not None and line > options.last_row:
        options = with_last_row(table, line)
    return replace(options, keep_lines=tuple(sorted(others | {line} if on else others)))


def with_kind(table: Table, name: str, kind: Kind | None) -> ReadOptions:
    name = _name_in_file(table, name)
    kinds = {key: old for key, old in table.options.kinds.items() if not _same(table, key, name)}
    return replace(table.options, kinds=kinds if kind is None else kinds | {name: kind})


def with_way(table: Table, name: str, way: Way, on: bool = True) -> ReadOptions:
    """With `on` false, neither it nor its rival: the reader guesses again."""
    name = _name_in_file(table, name)
    rivals = next((rivals for rivals in RIVAL_WAYS if way in rivals), {way})
    ways = tuple(
        (key, old)
        for key, old in table.options.ways
        if old not in rivals or not _same(table, key, name)
    )
    return replace(table.options, ways=(*ways, (name, way)) if on else ways)


def _name_in_file(table: Table, name: str) -> str:
    """A column may have been renamed since."""
    return table.spec.names[table.column(name).position]


def _same(table: Table, one: str, other: str) -> bool:
    names = [name for name in table.spec.names if name]
    return find_column(names, one) == find_column(names, other)
