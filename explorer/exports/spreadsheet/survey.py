"""What a spreadsheet holds in the cells that a formula would read, with the user's file open.

The app understands far more than a spreadsheet does. Each spelling is therefore checked against
the value that the app took from it, and whatever differs is refused.
"""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.progress import Progress, unwatched
from explorer.tables.options import ALIGNED_SPACES, Kind
from explorer.tables.table import Column, Table

if TYPE_CHECKING:
    from explorer.tables.io.transcript import Stored

_SHEET_ROWS = 1_048_576
_CHUNK_ROWS = 2_000
_SHOWN_LETTERS = 40
DAY_OF_1970 = 25569  # as a spreadsheet counts
FIRST_DAY = -25508  # 1900-03-01: Excel has no earlier year, and takes 1900 for a leap year
_YEAR_2030 = 21915  # from here on, spreadsheets put a two-digit year in the last century

_NINES = str.maketrans("012345678", "9" * 9)
_AMOUNT = re.compile(
    r"\(?[-+]?(?:(?:R|US)?\$|[€£])?\s?[-+]?(?P<digits>[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)\s?[%€]?\)?"
)
_TIME = r"(?:[ T]99?:99(?::99(?:\.9+)?)?(?: ?[AP]M)?)?"
_DATE = re.compile(rf"(?:9999[-/]99?[-/]99?|99?[-/.]99?[-/.](?P<year>9999|99)){_TIME}")


class Held(Enum):
    NUMBER = auto()
    HUNDREDTH = auto()  # 12% is 0.12, where the model takes 12
    DATE = auto()
    COMPACT_DATE = auto()  # the number 20240110
    SERIAL_DATE = auto()  # the number 45301


@dataclass
class Spellings:
    """How one column's values, gaps and levels are written in the file."""

    held: dict[Held, str] = field(default_factory=dict)  # with an example
    gaps: set[str] = field(default_factory=set)
    levels: dict[str, set[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Survey:
    rows: list[int]  # the sheet's row for each of the table's first rows
    columns: dict[str, Spellings]


def unreadable(name: str, cell: str) -> UserError:
    return UserError(
        say(
            "A spreadsheet does not read “{cell}” in “{name}” as this app does.",
            cell=" ".join(cell.split())[:_SHOWN_LETTERS],
            name=name,
        )
    )


def survey(table: Table, names: Sequence[str], progress: Progress) -> Survey:
    found = Survey([], {name: Spellings() for name in names})
    for chunk in _chunks(table, names, progress):
        first = len(found.rows)
        found.rows.extend(row for row, _cells in chunk)
        for name, seen in found.columns.items():
            column = table.column(name)
            at = column.position
            cells = [cells[at] if at < len(cells) else "" for _row, cells in chunk]
            _look(column, cells, column.values[first : first + len(cells)], seen)
    for name, seen in found.columns.items():
        if len(seen.held) > 1:
            raise unreadable(name, [*seen.held.values()][1])
    return found


def _chunks(
    table: Table, names: Sequence[str], progress: Progress
) -> Iterator[list[tuple[int, list[str]]]]:
    """The table's rows, split as a spreadsheet splits them: a quoted line break is in a cell."""
    from explorer.tables.io.formats import format_of
    from explorer.tables.io.formats.workbook import WORKBOOK
    from explorer.tables.reader import reopened

    with reopened(table, progress) as raw_table:
        contents, lines = raw_table.contents, raw_table.contents.text.lines(unwatched)
        foreign = contents.stored is not None and format_of(table.source) is not WORKBOOK
        if foreign or table.spec.unwrapped or table.layout.separator == ALIGNED_SPACES:
            raise UserError(
                say(
                    "{name} is not a file that opens in a spreadsheet's columns.",
                    name=table.source.name,
                )
            )
        if contents.stored:
            _check_cells(table, names, contents.stored)
        records = _records((f"{line}\n" for line in lines), table.spec.separator)
        for first in range(0, min(table.row_count, _SHEET_ROWS), _CHUNK_ROWS):
            progress(first / min(table.row_count, _SHEET_ROWS))
            wanted = table.lines[first : first + _CHUNK_ROWS].tolist()
            yield [_record_at(line, records) for line in wanted]


def _check_cells(table: Table, names: Sequence[str], stored: "Stored") -> None:
    """What a workbook's cells hold, where the table shows something else."""
    for column in map(table.column, names):
        if column.position in stored.merged:
            raise UserError(
                say("“{name}” has merged cells, which a formula finds empty.", name=column.name)
            )
        typed = stored.typed_among(column.position, table.lines) & ~np.isnan(column.values)
        if column.kind is Kind.NUMBER and typed.any():
            raise UserError(
                say(
                    "“{name}” has numbers stored as text, as in row {row}.",
                    name=column.name,
                    row=str(table.lines[typed][0]),
                )
            )


def _records(lines: Iterator[str], separator: str) -> Iterator[tuple[int, int, list[str]]]:
    reader, line = csv.reader(lines, delimiter=separator), 1
    try:
        for row, cells in enumerate(reader, 1):
            if row == 1 and cells and cells[0].lower().startswith("sep="):
                raise UserError(say("Spreadsheets differ on whether a “sep=” line is a row."))
            yield line, row, cells
            line = reader.line_num + 1
    except csv.Error:  # a quote that never closes
        return


def _record_at(wanted: int, records: Iterator[tuple[int, int, list[str]]]) -> tuple[int, list[str]]:
    line, row, cells = next((each for each in records if each[0] >= wanted), (0, 0, []))
    if line != wanted:
        raise UserError(
            say("A stray quote makes a spreadsheet misread line {line}.", line=str(wanted))
        )
    return row, cells


def _look(column: Column, cells: list[str], values: Floats, seen: Spellings) -> None:
    gaps = np.isnan(values)
    seen.gaps.update(cells[row] for row in np.flatnonzero(gaps))
    if column.kind is Kind.TEXT:
        for cell, code in dict(zip(cells, values.tolist(), strict=True)).items():
            if not math.isnan(code):
                seen.levels.setdefault(column.levels[int(code)], set()).add(cell)
        return
    if column.kind is Kind.DATE and (early := np.flatnonzero(values < FIRST_DAY)).size:
        raise unreadable(column.name, cells[early[0]])
    # Cells that differ only in their digits are read alike. A zero cannot show its scale.
    shapes = "\0".join(cells).translate(_NINES).split("\0")
    examples = {(shapes[row], values[row] == 0): row for row in np.flatnonzero(~gaps).tolist()}
    for row in examples.values():
        cell, value = cells[row].strip(), float(values[row])
        held = _date(cell, value, column) if column.kind is Kind.DATE else _number(cell, value)
        if held is None:
            raise unreadable(column.name, cell)
        if value or column.kind is Kind.DATE:
            seen.held.setdefault(held, cell)


def _number(cell: str, value: float) -> Held | None:
    if not (found := _AMOUNT.fullmatch(cell)):
        return None
    digits, percent = found["digits"], "%" in cell
    for spelled in (digits.replace(",", ""), digits.replace(".", "").replace(",", ".")):
        if spelled.count(".") < 2:
            if math.isclose(float(spelled), abs(value)):
                return Held.HUNDREDTH if percent else Held.NUMBER
            if percent and math.isclose(float(spelled) / 100, abs(value)):
                return Held.NUMBER
    return None


def _date(cell: str, days: float, column: Column) -> Held | None:
    if found := _DATE.fullmatch(cell.translate(_NINES)):
        late = found["year"] == "99" and column.high >= _YEAR_2030
        return None if late or column.spec.swapped else Held.DATE
    if column.spec.numbered == "compact" and re.fullmatch(r"\d{8}", cell):
        return Held.COMPACT_DATE
    return Held.SERIAL_DATE if _number(cell, days + DAY_OF_1970) is Held.NUMBER else None
