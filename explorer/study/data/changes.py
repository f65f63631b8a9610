"""What a user changes in a table by hand. The file, and the table as read, stay as they are."""

import operator
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from explorer.arrays import Flags, Ints
from explorer.messages import Message, UserError, say
from explorer.study.data.formulas.functions import computed
from explorer.study.data.formulas.parser import NewColumn, parsed, reworded
from explorer.tables.note import Lines
from explorer.tables.table import Column, Table, find_name, fold

MAX_NAME_LETTERS = 200
_DEFINITION = re.compile(r"(?s)(?:\[((?:[^\]]|\]\])*)\]\s*|([^=]*[^=<>!]))=(.*)")
# The tables in the undo list share a new column for as long as they share those that it reads.
_COMPUTED: WeakValueDictionary[object, Column] = WeakValueDictionary()
Cells = Mapping[int, float]  # by column; in a column of text, the place of one of its levels


@dataclass(frozen=True)
class Changes:
    """Edits by hand. Rows go by line and columns by place; an added row's line is past the last."""

    names: Mapping[int, str] = field(default_factory=dict)
    cells: Mapping[int, Cells] = field(default_factory=dict)
    deleted: frozenset[int] = frozenset()
    formulas: Mapping[str, str] = field(default_factory=dict)  # by the new column's name, in order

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
    new: tuple[NewColumn, ...]  # its last columns


def as_read(table: Table) -> Table:
    return table.original if isinstance(table, ChangedTable) else table


def changes_of(table: Table) -> Changes:
    return table.changes if isinstance(table, ChangedTable) else Changes()


def new_columns(table: Table) -> tuple[NewColumn, ...]:
    return table.new if isinstance(table, ChangedTable) else ()


def about_changed_rows(table: Table) -> tuple[Message, ...]:
    return table.about_rows if isinstance(table, ChangedTable) else ()


def only_renamed(table: Table) -> Table:
    """The file's own rows, with the names and the new columns that the user gave."""
    return changed(table, replace(changes_of(table), cells={}, deleted=frozenset()))


def changed(table: Table, changes: Changes, typed: Collection[str] = ()) -> Table:
    """The table as read, with these changes and no others. Raises ValueError if they do not fit.

    `typed` names the new columns whose formulas have just been typed.
    """
    original = as_read(table)
    if changes == Changes():
        return original
    places = {*changes.names, *(place for cells in changes.cells.values() for place in cells)}
    if not places <= {*range(len(original.columns))}:
        raise ValueError("changes")
    added = sorted(line for line in changes.cells if line > original.lines[-1])
    lines = original.lines
    kept = ~np.isin(lines, [*changes.deleted]) if changes.deleted else slice(None)
    if added or changes.deleted:
        lines = np.append(lines[kept], added).astype(lines.dtype)
    masked = len(original.suspects.keys() - changes.deleted)
    own = [_column(c, at, changes, kept, lines, masked) for at, c in enumerate(original.columns)]
    columns, new = {column.name: column for column in own}, []
    if len({*columns, *changes.formulas}) < len(own) + len(changes.formulas):
        raise ValueError("changes")
    for name, text in changes.formulas.items():
        new.append(parsed(name, text, {n: c.kind for n, c in columns.items()}, name in typed))
        position = len(original.spec.names) + len(new)
        columns[name] = _computed(new[-1], columns, original, lines, position)
    about_rows = (*_about_rows(changes, added, len(lines)),)
    pairs = tuple(f"{original.names[place]} → {name}" for place, name in changes.names.items())
    about_names = [say("Renamed by hand: {names}.", names=pairs)] if pairs else []
    parts: dict[str, Any] = {each.name: getattr(original, each.name) for each in fields(Table)} | {
        "columns": (*columns.values(),),
        "suspects": {line: cells + ("",) * len(new) for line, cells in original.suspects.items()},
        "lines": lines,
        "notes": (*about_names, *about_rows, *original.notes),
    }
    return ChangedTable(
        **parts, original=original, changes=changes, about_rows=about_rows, new=(*new,)
    )


def _computed(
    new: NewColumn, columns: Mapping[str, Column], original: Table, lines: Ints, position: int
) -> Column:
    inputs = tuple(columns[name] for name in new.reads)
    key = new.name, new.text, inputs or object(), position
    if (column := _COMPUTED.get(key)) is None:
        totals = np.flatnonzero(np.isin(lines, [*original.suspects])) if original.suspects else ()
        column = computed(new.name, new.tree, columns, len(lines))
        column.values[[*totals]] = np.nan
        gaps = column.missing - len(totals) if column.missing else 0
        note = say("“{name}” is a new column: {formula}", name=new.name, formula=new.text)
        _COMPUTED[key] = column = replace(column, missing=gaps, position=position, notes=(note,))
    return column


def carried_over(table: Table, fresh: Table) -> Table:
    """`fresh` with the changes made to `table`: all, where its columns are of the same kinds."""
    shapes = ([(c.kind, c.levels) for c in each.columns] for each in (as_read(table), fresh))
    with suppress(ValueError):
        if operator.eq(*shapes):
            return changed(fresh, changes_of(table))
    return with_columns_of(fresh, as_read(table).names, changes_of(table))


def with_columns_of(table: Table, names: Sequence[str], changes: Changes) -> Table:
    """Another file, with those of the new names and formulas that fit it. `names` are the old's."""
    for place, name in changes.names.items():
        with suppress(ValueError, IndexError):
            if (found := find_name(table.names, names[place])) is not None:
                table = with_name(table, table.names[found], name)
    for name, text in changes.formulas.items():
        with suppress(ValueError):
            formulas = {**changes_of(table).formulas, free_name(table, name, None): text}
            table = changed(table, replace(changes_of(table), formulas=formulas))
    return table


def free_name(table: Table, name: str, own: str | None) -> str:
    """The name, tidied, if it is free. Commands and models still use the names in the file."""
    name, formulas = " ".join(name.split()), changes_of(table).formulas
    if not 0 < len(name) <= MAX_NAME_LETTERS:
        raise UserError(say("A name takes from 1 to {limit} letters.", limit=MAX_NAME_LETTERS))
    taken = *table.names, *(as_read(table).names if own is None or own in formulas else ())
    if any(fold(other) == fold(name) for other in taken if other != own):
        raise UserError(say("Another column is already named “{name}”.", name=name))
    return name


def with_name(table: Table, column: str, name: str) -> Table:
    place, name = table.names.index(column), free_name(table, name, column)
    names = {**changes_of(table).names, place: name}
    if column in changes_of(table).formulas or name == as_read(table).names[place]:
        del names[place]
    formulas = renamed_formulas(table, {column: name})
    return changed(table, replace(changes_of(table), names=names, formulas=formulas))


def renamed_formulas(table: Table, names: Mapping[str, str]) -> dict[str, str]:
    return {names.get(each.name, each.name): reworded(each, names) for each in new_columns(table)}


def parted(definition: str) -> tuple[str, str]:
    """The name and the formula of NAME=FORMULA."""
    if not (found := _DEFINITION.fullmatch(definition.strip())):
        raise UserError(say("Write a name, = and a formula, as in: age = 2024 - year"))
    name = found[2] if found[1] is None else found[1].replace("]]", "]")
    return " ".join(name.split()), found[3].strip()


def with_formula(table: Table, name: str, text: str) -> Table:
    """The table with a new column, or with another formula for one that it has."""
    formulas = changes_of(table).formulas
    name = name if name in formulas else free_name(table, name, None)
    return changed(table, replace(changes_of(table), formulas={**formulas, name: text}), [name])


def without_formula(table: Table, name: str) -> Table:
    if users := tuple(each.name for each in new_columns(table) if name in each.reads):
        raise UserError(
            say("“{name}” is needed by the formula of {names}.", name=name, names=users)
        )
    formulas = {n: text for n, text in changes_of(table).formulas.items() if n != name}
    return changed(table, replace(changes_of(table), formulas=formulas))


def check_editable(table: Table, names: Iterable[str | None]) -> None:
    for name in changes_of(table).formulas.keys() & names:
        raise UserError(say("“{name}” comes from a formula, so it cannot be edited.", name=name))


def with_cells(table: Table, row: int | None, values: Mapping[str, float]) -> Table:
    """The table with these values in that row or, with none, in a new last one."""
    check_editable(table, values)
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


def _column(
    column: Column, place: int, changes: Changes, kept: Flags | slice, lines: Ints, masked: int
) -> Column:
    """A column as read, with its new name and cells. `lines` are the kept rows', then the added."""
    if place in changes.names:
        column = replace(column, name=changes.names[place])
    own = {line: cells[place] for line, cells in changes.cells.items() if place in cells}
    if not (own or changes.deleted) and len(lines) == len(column.values):
        return column
    values, at = column.values[kept], np.searchsorted(lines, [*own])
    values = np.append(values, np.full(len(lines) - len(values), np.nan))
    known = not column.levels or {*own.values()} <= {*range(len(column.levels))}
    if not known or (at >= len(values)).any() or (lines[at] != [*own]).any():
        raise ValueError("changes")
    values[at] = [*own.values()]
    low, high = (float(edge.reduce(values, initial=np.nan)) for edge in (np.fmin, np.fmax))
    missing = int(np.count_nonzero(np.isnan(values))) - masked
    return replace(column, values=values, low=low, high=high, missing=missing)


def _about_rows(changes: Changes, added: list[int], count: int) -> Iterator[Message]:
    if count == len(added):
        yield say("Every row was placed by hand.")
        return
    if moved := changes.cells.keys() - added:
        yield Lines.of(moved).say_count(
            "{count} row was changed by hand, and differs from the file: line {lines}.",
            "{count} rows were changed by hand, and differ from the file: lines {lines}.",
        )
    if added:
        yield Lines.of(added).say_count(
            "{count} row was added by hand, as line {lines}.",
            "{count} rows were added by hand, as lines {lines}.",
        )
    if changes.deleted:
        yield Lines.of(changes.deleted).say_count(
            "{count} row of the file was deleted by hand: line {lines}.",
            "{count} rows of the file were deleted by hand: lines {lines}.",
        )
