"""What a user changes in a table by hand. The file, and the table as read, stay as they are."""

import operator
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, UserError, say, say_count
from explorer.messages.message import LISTED_ITEMS
from explorer.tables.table import Column, Table, fold

MAX_NAME_LETTERS = 200
Cells = Mapping[int, float]  # by column; in a column of text, the place of one of its levels


@dataclass(frozen=True)
class Changes:
    """A row goes by its line, and a column by its place. An added row gets a line past the last."""

    names: Mapping[int, str] = field(default_factory=dict)
    cells: Mapping[int, Cells] = field(default_factory=dict)
    deleted: frozenset[int] = frozenset()

    @property
    def of_rows(self) -> bool:
        return bool(self.cells or self.deleted)

    @property
    def rows_checksum(self) -> int:
        parts = sorted((line, sorted(cells.items())) for line, cells in self.cells.items())
        return zlib.crc32(repr((parts, sorted(self.deleted))).encode()) if self.of_rows else 0


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangedTable(Table):
    original: Table
    changes: Changes
    about_rows: tuple[Message, ...]  # those of its notes that name the changed rows


def as_read(table: Table) -> Table:
    return table.original if isinstance(table, ChangedTable) else table


def changes_of(table: Table) -> Changes:
    return table.changes if isinstance(table, ChangedTable) else Changes()


def about_changed_rows(table: Table) -> tuple[Message, ...]:
    return table.about_rows if isinstance(table, ChangedTable) else ()


def only_renamed(table: Table) -> Table:
    """The file's own rows, under the names that the user gave."""
    return changed(table, Changes(changes_of(table).names))


def changed(table: Table, changes: Changes) -> Table:
    """The table as read, with these changes and no others. Raises ValueError if they do not fit."""
    original = as_read(table)
    if changes == Changes():
        return original
    places = {*changes.names, *(place for cells in changes.cells.values() for place in cells)}
    if not places <= {*range(len(original.columns))}:
        raise ValueError("changes")
    added = sorted(line for line in changes.cells if line > original.lines[-1])
    rows = _Rows(original.lines, added, changes.deleted)
    masked = len(original.suspects.keys() - changes.deleted)
    columns = tuple(
        _column(column, place, changes, rows, masked)
        for place, column in enumerate(original.columns)
    )
    if len({column.name for column in columns}) < len(columns):
        raise ValueError("changes")
    about_rows = _about_rows(changes, added, len(rows.lines))
    parts: dict[str, Any] = {each.name: getattr(original, each.name) for each in fields(Table)} | {
        "columns": columns,
        "lines": rows.lines,
        "notes": (*_about_names(original, changes), *about_rows, *original.notes),
    }
    return ChangedTable(**parts, original=original, changes=changes, about_rows=(*about_rows,))


def carried_over(table: Table, fresh: Table) -> Table:
    """`fresh` with the changes made to `table`, where its columns are of the same kinds."""
    shapes = ([(c.kind, c.levels) for c in each.columns] for each in (table, fresh))
    try:
        return changed(fresh, changes_of(table)) if operator.eq(*shapes) else fresh
    except ValueError:
        return fresh


def with_name(table: Table, column: str, name: str) -> Table:
    place, name, changes = table.names.index(column), " ".join(name.split()), changes_of(table)
    if not 0 < len(name) <= MAX_NAME_LETTERS:
        raise UserError(say("A name takes from 1 to {limit} letters.", limit=MAX_NAME_LETTERS))
    if any(fold(other) == fold(name) for other in table.names if other != column):
        raise UserError(say("Another column is already named “{name}”.", name=name))
    names = {**changes.names, place: name}
    if name == as_read(table).names[place]:
        del names[place]
    return changed(table, replace(changes, names=names))


def with_cells(table: Table, row: int | None, values: Mapping[str, float]) -> Table:
    """In that row or, with none, in a new last one."""
    changes = changes_of(table)
    line = max([as_read(table).lines[-1], *changes.cells]) + 1 if row is None else table.lines[row]
    cells = {table.names.index(name): float(value) for name, value in values.items()}
    cells = {**changes.cells.get(line, {}), **cells}
    return changed(table, replace(changes, cells={**changes.cells, int(line): cells}))


def without_rows(table: Table, rows: Iterable[int]) -> Table:
    changes, lines = changes_of(table), {int(table.lines[row]) for row in rows}
    cells = {line: cells for line, cells in changes.cells.items() if line not in lines}
    in_file = {line for line in lines if line <= as_read(table).lines[-1]}
    return changed(table, replace(changes, cells=cells, deleted=changes.deleted | in_file))


class _Rows:
    """Where the rows as read go, once some are deleted and others added."""

    def __init__(self, lines: Ints, added: list[int], deleted: frozenset[int]) -> None:
        self._kept = ~np.isin(lines, [*deleted]) if deleted else slice(None)
        self._added = len(added)
        self.same = not (added or deleted)
        self.lines = lines if self.same else np.append(lines[self._kept], added).astype(lines.dtype)

    def of(self, values: Floats) -> Floats:
        """A copy."""
        return np.concatenate([values[self._kept], np.full(self._added, np.nan)])


def _column(column: Column, place: int, changes: Changes, rows: _Rows, masked: int) -> Column:
    if place in changes.names:
        column = replace(column, name=changes.names[place])
    own = {line: cells[place] for line, cells in changes.cells.items() if place in cells}
    if rows.same and not own:
        return column
    values, at = rows.of(column.values), np.searchsorted(rows.lines, [*own])
    known = not column.levels or {*own.values()} <= {*range(len(column.levels))}
    if not known or (at >= len(values)).any() or (rows.lines[at] != [*own]).any():
        raise ValueError("changes")
    values[at] = [*own.values()]
    low, high = (float(edge.reduce(values, initial=np.nan)) for edge in (np.fmin, np.fmax))
    missing = int(np.count_nonzero(np.isnan(values))) - masked
    return replace(column, values=values, low=low, high=high, missing=missing)


def _about_names(original: Table, changes: Changes) -> list[Message]:
    pairs = tuple(f"{original.names[place]} → {name}" for place, name in changes.names.items())
    return [say("Renamed by hand: {names}.", names=pairs)] if pairs else []


def _about_rows(changes: Changes, added: list[int], count: int) -> list[Message]:
    def listed(lines: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted(lines)[: LISTED_ITEMS + 1])

    if count == len(added):
        return [say("Every row was placed by hand.")]
    told = []
    if moved := changes.cells.keys() - added:
        told.append(
            say_count(
                "{count} row was changed by hand, and differs from the file: line {lines}.",
                "{count} rows were changed by hand, and differ from the file: lines {lines}.",
                len(moved),
                lines=listed(moved),
            )
        )
    if added:
        told.append(
            say_count(
                "{count} row was added by hand, as line {lines}.",
                "{count} rows were added by hand, as lines {lines}.",
                len(added),
                lines=listed(added),
            )
        )
    if changes.deleted:
        told.append(
            say_count(
                "{count} row of the file was deleted by hand: line {lines}.",
                "{count} rows of the file were deleted by hand: lines {lines}.",
                len(changes.deleted),
                lines=listed(changes.deleted),
            )
        )
    return told
