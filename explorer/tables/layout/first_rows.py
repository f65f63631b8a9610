"""What the rows at the top of a file look like: titles, names or data."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from explorer.tables.io.records import Record
from explorer.tables.values.dates import DateForm
from explorer.tables.values.forms import form_of, is_value, is_word
from explorer.tables.values.numerals import Numeral
from explorer.tables.values.sixties import Sixties

STUDIED_COLUMNS = 200
SHORTEST_TABLE = 3  # fewer rows of values above a header are details of the export

COMMENT = re.compile(r"(?:#+|//|[%;!])(?:\s+|$)|#(?=[a-z_]+\b(?![/!?]))|```")
_RULE = re.compile(r":?[-=_]{3,}:?")
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d")


class FirstRows:
    """The filled rows at the top of a file, and what most of them look like."""

    def __init__(self, rows: list[Record]) -> None:
        self.rows = rows
        plain = [row for row in rows if not is_comment(row)] or rows
        typical = [row for row in plain if any(map(is_value, row.cells))] or plain
        typical = [row for row in typical if len(row.cells) > 1] or typical
        widths = Counter(len(row.cells) for row in typical)
        self.width = max(widths, key=lambda width: (widths[width], width))
        self.typical = [row for row in typical if len(row.cells) == self.width]
        self.filled = sorted(len(filled_cells(row)) for row in self.typical)[len(self.typical) // 2]
        columns = zip(*(row.cells[:STUDIED_COLUMNS] for row in self.typical), strict=True)
        self.value_columns = tuple(
            at for at, cells in enumerate(columns) if self._are_mostly_values(cells)
        )

    def _are_mostly_values(self, cells: tuple[str, ...]) -> bool:
        """The first may be the column's name."""
        values = 0
        for cell in cells:
            values += is_value(cell)
            if values > len(cells) / 2:
                return True
        return values > sum(map(is_word, cells[1:]))

    @cached_property
    def full_columns(self) -> tuple[int, ...]:
        """Those that most rows fill."""
        columns = zip(*(row.cells[:STUDIED_COLUMNS] for row in self.typical), strict=True)
        return tuple(at for at, cells in enumerate(columns) if cells.count("") < len(cells) / 2)

    def count_values(self, cells: list[str]) -> int:
        return sum(map(is_value, cells))

    def count_words(self, cells: list[str]) -> int:
        return sum(map(is_word, cells))

    def style(self, cell: str) -> str:
        """What sets a value apart from a bare number."""
        form = form_of(cell)
        if isinstance(form, DateForm | Sixties):
            return type(form).__name__
        return form.unit + "<" * form.limit if isinstance(form, Numeral) else ""

    def over_values(self, row: Record) -> list[str]:
        cells = row.cells
        return [cells[at] for at in self.value_columns if at < len(cells) and cells[at]]

    def is_wide(self, row: Record) -> bool:
        """Unlike a title, it has cells over most of the table."""
        filled = filled_cells(row)
        corner = len(row.cells) > 1 and not row.cells[0] and len(filled) == self.filled - 1
        row_names = len(row.cells) == self.width - 1 == len(filled) > 1
        return len(filled) > self.filled / 2 or corner or row_names

    def is_data(self, row: Record) -> bool:
        cells = self.over_values(row)
        if not self.is_wide(row) or is_comment(row) or filled_cells(row)[0].endswith(":"):
            return False
        if self._is_dated_detail(row):
            return False
        values = self.count_values(cells)
        return values > len(cells) / 2 or values > self.count_words(cells)

    def _is_dated_detail(self, row: Record) -> bool:
        """Such as each series' release date, under a label where the rows have their period."""
        label, *cells = self.over_values(row) or [""]
        if not is_word(label) or {*map(self.style, cells)} != {"DateForm"}:
            return False
        last = self.over_values(self.typical[-1])[1:]
        return self.value_columns[0] == 0 and "DateForm" not in map(self.style, last)

    def is_names(self, row: Record) -> bool:
        cells = self.over_values(row)
        if not self.is_wide(row) or (
            len(filled_cells(row)) == 2 and filled_cells(row)[0].endswith(":")
        ):
            return False
        words = self.count_words(cells or row.cells)
        return words > 0 and words >= self.count_values(cells)

    def is_numbered_names(self, row: Record) -> bool:
        """Years, dates, doses or 0, 1, 2… that head columns of other values."""
        cells = self.over_values(row)
        below = [c for r in self.typical if r.line > row.line for c in self.over_values(r)]
        if not below or not cells:
            return False
        if cells == [str(number) for number in range(len(cells))] and len(cells) > 1:
            return sum(not cell.lstrip("-").isdigit() for cell in below) > 0.6 * len(below)
        unmarked = [cell.rstrip("*†¹²³ ") for cell in cells]
        years = [int(cell) for cell in unmarked if is_year(cell)]
        if len(years) == len(cells):
            steps = [later - earlier for earlier, later in pairwise(years)]
            ordered = all(0 < step <= 25 for step in steps) or all(-25 <= s < 0 for s in steps)
            unlike = sum(map(is_year, below)) < len(below) / 4
            return ordered and (unlike or set(steps) == {1}) and (unlike or len(years) > 2)
        styles = set(map(self.style, cells))
        return styles.isdisjoint({"", *map(self.style, below)})


def filled_cells(row: Record) -> list[str]:
    return [*filter(None, row.cells)]


def extent(row: Record) -> int:
    return next((at for at in range(len(row.cells), 0, -1) if row.cells[at - 1]), 0)


def is_comment(row: Record) -> bool:
    return COMMENT.match(row.cells[0]) is not None


def is_year(cell: str) -> bool:
    return _YEAR.fullmatch(cell.strip()) is not None


def is_rule(row: Record) -> bool:
    return all(_RULE.fullmatch(cell) for cell in filled_cells(row))


def first_table(rows: list[Record]) -> list[Record]:
    """Without a second table, whose other width and types would mislead."""
    run = 0
    for at, (above, row) in enumerate(pairwise(rows), 1):
        cells = filled_cells(row)
        if cells[0].endswith(":") or is_comment(row):
            continue
        if any(map(is_value, cells)):
            run += len(cells) > 2 or is_value(cells[0])
            continue
        set_apart = row.line > above.line + above.span or len(filled_cells(above)) == 1
        if run >= SHORTEST_TABLE and set_apart and len(cells) > 1 and all(map(is_word, cells)):
            return rows[:at]
    return rows
