"""A table as read: typed columns, where each row came from, and what the reader decided."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from explorer.arrays import Floats, Ints
from explorer.messages import Message, UserError, say
from explorer.tables.options import DateOrder, DecimalMark, Kind, ReadOptions
from explorer.tables.source import Source


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    # Numbers; days since 1970-01-01; or, for text, positions in `levels`. NaN where missing.
    values: Floats
    missing: int
    low: float  # the range of `values`; NaN where all are missing
    high: float
    levels: tuple[str, ...] = ()  # sorted by `fold`
    is_id: bool = False  # both its name and its values mark it as row numbers or ids
    notes: tuple[Message, ...] = ()  # judgements that matter only where this column is used
    decimal: DecimalMark = "."
    percent: bool = False  # a spreadsheet holds a hundredth of these values
    mixed: bool = False  # text, though most cells are numbers or dates
    position: int = 0  # among the cells of a row in the file, from 0


@dataclass(frozen=True)
class Layout:
    """How the file was read, whether chosen or found."""

    encoding: str | None  # None for a workbook, as is `separator`
    separator: str | None
    header_row: int
    decimal: DecimalMark  # of the file as a whole; a column may differ
    date_order: DateOrder | None = None  # None where no column needed one
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    options: ReadOptions
    layout: Layout
    columns: tuple[Column, ...]
    lines: Ints  # each row's 1-based line in the file, or row in the sheet
    notes: tuple[Message, ...] = ()  # judgements about the file as a whole
    stamp: tuple[int, int] | None = None  # the file's size and time of change when it was read

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, wanted: str) -> Column:
        return self.columns[find_column(self.names, wanted)]


def fold(text: str) -> str:
    """The key under which spellings that differ only in case or spaces are the same."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def find_name(names: Sequence[str], wanted: str) -> int | None:
    """The exact name, else the only one that folds the same."""
    if wanted in names:
        return names.index(wanted)
    alike = [index for index, name in enumerate(names) if fold(name) == fold(wanted)]
    if len(alike) > 1:
        raise UserError(
            say(
                "“{name}” could be any of these columns: {names}. Give the exact name.",
                name=wanted,
                names=tuple(names[index] for index in alike),
            )
        )
    return alike[0] if alike else None


def find_column(names: Sequence[str], wanted: str) -> int:
    """A column's index from its name, else from its 1-based position."""
    index = find_name(names, wanted)
    if index is not None:
        return index
    position = wanted.strip()
    if position.isdecimal() and len(position) < 10 and 1 <= int(position) <= len(names):
        return int(position) - 1
    raise UserError(
        say("There is no column “{name}”. The columns are: {names}.", name=wanted, names=(*names,))
    )
