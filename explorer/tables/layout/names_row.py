"""Which of the rows at the top of a file holds the columns' names."""

import re
from itertools import pairwise, takewhile

from explorer.tables.io.records import Record
from explorer.tables.layout.first_rows import (
    COMMENT,
    SHORTEST_TABLE,
    FirstRows,
    filled_cells,
    is_comment,
    is_rule,
    is_year,
)
from explorer.tables.values.forms import is_value, is_word
from explorer.tables.values.numerals import UNITS

COMMENT_ROWS = 12

_COLUMNS = re.compile(r"(?:columns?|fields?|colunas|campos): *", re.IGNORECASE)
_UNITS_LABEL = re.compile(r"(?:units?|unidades?):", re.IGNORECASE)
_UNIT = re.compile(rf"[(\[].*[)\]]|{UNITS}|.*[%$€£°/²³].{{0,3}}|-|(?i:usd|eur|units?|years?|days?)")


def find_names(first_rows: FirstRows) -> Record | None:
    rows = first_rows.rows
    if not first_rows.value_columns:
        wide = [row for row in rows if first_rows.is_wide(row)]
        return next((row for row in wide if not is_comment(row)), rows[0])
    start = _first_data_row(first_rows)
    above = [row for row in rows[:start] if first_rows.is_names(row)]
    plain = [row for row in above if not is_comment(row)]
    if start < len(rows):
        first = rows[start]
        headed = bool(plain) and len(filled_cells(plain[-1])) >= len(filled_cells(first)) - 1
        headed = headed and len(set(filled_cells(plain[-1]))) == len(filled_cells(plain[-1]))
        if start and not plain and is_comment(rows[start - 1]):
            headed = _names_in_comments(first_rows, rows[:start]) is not None
        if not headed and first_rows.is_numbered_names(first):
            return first
        if not plain and not above and first_rows.count_words(first_rows.over_values(first)):
            return first
    if not plain:
        return _names_in_comments(first_rows, rows[:start]) if start else None
    # A first row of data with a stray word is wordy too, but it also has values.
    pure = [r for r in plain if all(map(is_year, filter(is_value, first_rows.over_values(r))))]
    plain = pure or plain
    names = plain[-1]
    for upper in reversed(plain[:-1]):
        if upper.line + upper.span == names.line and _describes(first_rows, names, upper):
            names = upper
    return names


def _first_data_row(first_rows: FirstRows) -> int:
    """The first row of values that is not just a detail above a later header."""
    rows = first_rows.rows
    data = [at for at, row in enumerate(rows) if first_rows.is_data(row)]
    if not data:
        return len(rows)
    earlier = [row.cells for row in rows[: data[0]] if first_rows.is_names(row)]
    for count, (before, at) in enumerate(pairwise(data[: SHORTEST_TABLE + 1]), 1):
        names = rows[at - 1]
        if at - 1 == before or not first_rows.is_names(names) or names.cells in earlier:
            continue
        set_apart = names.line > rows[at - 2].line + rows[at - 2].span
        keyed = is_word(rows[before].cells[0]) and first_rows.filled <= 3
        if not earlier or (set_apart and keyed and count < SHORTEST_TABLE):
            return at
    return data[0]


def _names_in_comments(first_rows: FirstRows, above: list[Record]) -> Record | None:
    """The last comment, or one a little higher with only rules, units or prose below it."""
    names = commented_names(first_rows, above[-1])
    for row in takewhile(is_comment, above[::-1][:COMMENT_ROWS]):
        found = commented_names(first_rows, _unlabelled(row))
        prose = found and row is not above[-1] and any(c.count(" ") > 2 for c in found.cells)
        if found and not (
            prose or is_units(found) or is_rule(found) or _UNITS_LABEL.match(found.cells[0])
        ):
            return found._replace(cells=[cell.rstrip(",") for cell in found.cells])
        # Between spaces any sentence splits into cells, so one of the right length proves nothing.
        if not found and COMMENT.fullmatch(row.cells[0]) and any(map(str.isalpha, row.cells[1:])):
            break
    return names


def _unlabelled(row: Record) -> Record:
    """Without the first word of “# Columns: x y”."""
    first, *others = row.cells
    if others and COMMENT.fullmatch(first) and _COLUMNS.fullmatch(others[0]):
        return row._replace(cells=[first, *others[1:]])
    return row._replace(cells=[_COLUMNS.sub("", first), *others])


def commented_names(first_rows: FirstRows, row: Record) -> Record | None:
    """The header as numpy writes it, after a #."""
    cells = row.cells
    if not is_comment(row):
        # Too few names for the rows: refused later, with the likely cause.
        return (
            row if 1 < len(cells) == len(filled_cells(row)) and all(map(is_word, cells)) else None
        )
    if len(cells) == first_rows.width + 1 and COMMENT.fullmatch(cells[0]):
        cells = cells[1:]
    elif cells[0] not in ("#", "%") and not cells[0].startswith(("# of ", "% ")):
        cells = [COMMENT.sub("", cells[0], count=1), *cells[1:]]
    names = row._replace(cells=cells)
    return names if len(cells) == first_rows.width and first_rows.is_names(names) else None


def _describes(first_rows: FirstRows, lower: Record, upper: Record) -> bool:
    """Whether the upper of two rows of words holds the names, and the lower one units or notes."""
    names = filled_cells(upper)
    if len(set(names)) < len(names) or len(names) < len(filled_cells(lower)):
        return False
    cells = filled_cells(lower)
    some_units = any(map(_UNIT.fullmatch, cells)) or len(set(cells)) < len(names)
    has_labels = len(first_rows.value_columns) < first_rows.filled
    return is_units(lower) or (some_units and first_rows.filled > 2) or has_labels


def is_units(row: Record) -> bool:
    cells = filled_cells(row)
    return sum(map(bool, map(_UNIT.fullmatch, cells))) > len(cells) / 2
