"""A table as read: typed columns, where each row came from, and what the reader decided."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import Message, UserError, say, shown_name
from explorer.tables.options import ColumnSpec, DecimalMark, Kind, ReadOptions
from explorer.tables.source import Source
from explorer.tables.spec import Layout, ReadSpec


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    # Numbers; days since 1970-01-01; or, for text, positions in `levels`. NaN where missing,
    # and in the table's masked rows, so that a total can reach no sum or plot.
    values: Floats
    missing: int  # masked rows aside
    low: float  # the range of `values`; NaN where all are missing
    high: float
    levels: tuple[str, ...] = ()  # sorted by `fold`
    is_id: bool = False  # both its name and its values mark it as row numbers or ids
    notes: tuple[Message, ...] = ()  # judgements that matter only where this column is used
    mixed: bool = False  # text, though most cells are numbers or dates
    position: int = 0  # among the cells of a row in the file, from 0
    spec: ColumnSpec = field(default_factory=lambda: ColumnSpec(Kind.NUMBER))

    @property
    def decimal(self) -> DecimalMark:
        return self.spec.mark if self.kind is Kind.NUMBER else "."

    @property
    def percent(self) -> bool:
        """Whether a spreadsheet holds a hundredth of these values."""
        return self.spec.percent == "points"


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    spec: ReadSpec
    columns: tuple[Column, ...]
    lines: Ints  # each row's 1-based line in the file, or row in the sheet
    notes: tuple[Message, ...] = ()  # judgements about the file as a whole
    stamp: tuple[int, int] | None = None  # the file's size and time of change when it was read
    # By line, rows that look like totals, with each column's cell as it was written.
    suspects: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    @property
    def options(self) -> ReadOptions:
        return self.spec.options

    @property
    def layout(self) -> Layout:
        return self.spec.layout

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def data_count(self) -> int:
        return self.row_count - (0 if self.masked is None else int(self.masked.sum()))

    @cached_property
    def masked(self) -> Flags | None:
        """The suspect rows, which no fit uses. None where there are none."""
        return np.isin(self.lines, [*self.suspects]) if self.suspects else None

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, wanted: str) -> Column:
        return self._by_name.get(wanted) or self.columns[find_column(self.names, wanted)]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns[::-1]}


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
    if not alike and f"#{wanted}" in names:  # a header that was also meant as a comment
        return names.index(f"#{wanted}")
    return alike[0] if alike else None


def find_column(names: Sequence[str], wanted: str) -> int:
    """A column's index from its name, else from its 1-based position."""
    index = find_name(names, wanted)
    if index is not None:
        return index
    if wanted in (shown := [*map(shown_name, names)]):
        return shown.index(wanted)
    position = wanted.strip()
    if position.isdecimal() and len(position) < 10 and 1 <= int(position) <= len(names):
        return int(position) - 1
    raise UserError(
        say("There is no column “{name}”. The columns are: {names}.", name=wanted, names=(*names,))
    )
