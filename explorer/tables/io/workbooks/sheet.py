"""A sheet of any kind of workbook, without the stray cells that lie far from its table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from explorer.messages import UserError, say
from explorer.tables import limits

FAR_ROWS, FAR_COLUMNS = 1_000, 26  # empty ones, beyond which a few cells are strays
MOST_STRAYS = 100
UNSAVED = object()  # a formula with no saved value

_LETTERS = 26
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')

Row = tuple[int, list[object]]  # its index, and its cells from column A; "" where empty


class Place(NamedTuple):
    row: int  # from 0, as is the column
    column: int

    @property
    def address(self) -> str:
        return f"{column_letters(self.column)}{self.row + 1}"


class Merge(NamedTuple):
    first: Place
    last_row: int


@dataclass(frozen=True)
class Sheet:
    rows: Callable[[], Iterable[Row]]
    end: Place  # no cell lies past its row or column
    merges: list[Merge]
    strays: list[Place]


@dataclass(frozen=True)
class Workbook:
    names: list[str]
    hidden: set[int]
    load: Callable[[int], Sheet]
    from_1904: bool = False


def table_end(rows: Mapping[int, int], columns: Mapping[int, int], name: str) -> Place:
    """From the count of filled cells in each row and column."""
    end = Place(_last_near(rows, FAR_ROWS), _last_near(columns, FAR_COLUMNS))
    check_cells((end.row + 1) * (end.column + 1), name)
    return end


def _last_near(counts: Mapping[int, int], far: int) -> int:
    used, total = sorted(counts), sum(counts.values())
    last, beyond = max(used, default=0), 0
    for at in range(len(used) - 1, 0, -1):
        beyond += counts[used[at]]
        if beyond > min(MOST_STRAYS, total - beyond):
            break
        if used[at] - used[at - 1] > far:
            last = used[at - 1]
    return last


def sheet_of(rows: list[Row], merges: list[Merge], name: str) -> Sheet:
    """From rows that are all in memory."""
    in_row = {index: count for index, cells in rows if (count := len(cells) - cells.count(""))}
    last_row = _last_near(in_row, FAR_ROWS)
    near = [row for row in rows if row[0] <= last_row]
    end = table_end(in_row, Counter(at for _, cells in near for at in _filled(cells)), name)
    strays = [
        Place(index, at)
        for index, cells in rows
        if index > end.row or len(cells) > end.column + 1
        for at in _filled(cells)
        if index > end.row or at > end.column
    ]
    return Sheet(lambda: ((i, cells[: end.column + 1]) for i, cells in near), end, merges, strays)


def _filled(cells: list[object]) -> list[int]:
    return [at for at, cell in enumerate(cells) if cell != ""]


def check_cells(count: int, name: str) -> None:
    if count > limits.MAX_SHEET_CELLS:
        raise UserError(
            say(
                "A sheet of {name} spans over the limit of {limit} cells. "
                "Delete any stray cells far from the table, or save it as CSV.",
                name=name,
                limit=limits.MAX_SHEET_CELLS,
            )
        )


def too_large(name: str) -> UserError:
    return UserError(
        say(
            "{name} needs too much memory to read, or is damaged. Save the sheet as CSV.", name=name
        )
    )


def shows_percent(number_format: str) -> bool:
    """A % in quotes is a mere suffix, and multiplies nothing."""
    return "%" in _LITERAL.sub("", number_format)


def column_letters(column: int) -> str:
    before, letter = divmod(column, _LETTERS)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)
