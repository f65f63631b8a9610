"""All that was decided about a file. Reading it again under its spec takes no guess."""

from dataclasses import dataclass

from explorer.tables.options import ColumnSpec, DateOrder, DecimalMark, ReadOptions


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


@dataclass(frozen=True)
class RowSpec:
    """Which lines hold data. Empty lines never do, except between the values of a lone column."""

    header: tuple[int, ...]  # the lines that the names come from
    first_line: int
    last_line: int
    skipped: tuple[tuple[int, int], ...] = ()  # stretches, first and last line, in order
    suspect: tuple[int, ...] = ()  # totals: in the table, but masked


@dataclass(frozen=True)
class ReadSpec:
    """Every decision about one file. Study files store these fields by name."""

    options: ReadOptions  # what was asked for
    layout: Layout
    separator: str  # as the cells were split: aligned columns have two kinds
    rows: RowSpec
    zero: tuple[str, ...]  # from the options and the file's legend
    # One for each cell of a row. A margin, with neither title nor value, has no name.
    names: tuple[str, ...]
    columns: tuple[ColumnSpec, ...]
    unwrapped: bool = False  # each line is one cell, which holds a whole row

    def __post_init__(self) -> None:
        named = [name for name in self.names if name]
        if len(self.names) != len(self.columns) or not 0 < len(set(named)) == len(named):
            raise ValueError("names")
        if not 0 < self.rows.first_line <= self.rows.last_line < 2**62:
            raise ValueError("rows")
        if self.separator != "  " and (len(self.separator) != 1 or self.separator in '"\r\n\0'):
            raise ValueError("separator")
