"""Where the table starts, below any titles, and what its columns are called."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from explorer.messages import Message, UserError, say, say_count
from explorer.tables.io.records import Record
from explorer.tables.layout.first_rows import (
    COMMENT,
    SHORTEST_TABLE,
    FirstRows,
    extent,
    filled_cells,
    first_table,
    is_comment,
    is_rule,
    is_year,
)
from explorer.tables.options import NO_HEADER
from explorer.tables.table import fold
from explorer.tables.values.cells import Sign, form_of, is_value, is_word
from explorer.tables.values.numerals import UNITS

_UNIT = re.compile(rf"[(\[].*[)\]]|{UNITS}|.*[%$€£°/²³].{{0,3}}|-|(?i:usd|eur|units?|years?|days?)")


@dataclass(frozen=True)
class Header:
    line: int  # or NO_HEADER
    titles: tuple[str, ...]  # as written, one for each cell of a row
    first_line: int  # of the rows below
    value_columns: tuple[int, ...]  # those that hold numbers or dates near the top
    notes: tuple[Message, ...]


def find_header(records: list[Record], chosen: int | None, known_names: Collection[str]) -> Header:
    """`known_names` are folded names that the caller expects to find."""
    trimmed = [row._replace(cells=[cell.strip() for cell in row.cells]) for row in records]
    rows = first_table([row for row in trimmed if any(row.cells)])
    if not rows:
        raise UserError(say("The file is empty: it has no cells."))
    if chosen is None:
        first_rows = FirstRows(rows)
        names = _find_names(first_rows)
        if names is None or not _has_any(names, known_names):
            named = (row for row in rows if first_rows.is_wide(row) and _has_any(row, known_names))
            names = next(named, names)
    elif chosen == NO_HEADER:
        names = None
    elif (names := next((row for row in rows if row.line == chosen), None)) is None:
        raise UserError(
            say("Line {line} has no column names. Choose another header row.", line=str(chosen))
        )
    elif is_comment(names):
        names = _commented_names(FirstRows(rows), names) or names
    if names is not None:
        return _header_at(names, rows, found=chosen is None)
    first_rows = FirstRows(rows)
    if chosen == NO_HEADER:
        return Header(
            NO_HEADER, ("",) * first_rows.width, rows[0].line, first_rows.value_columns, ()
        )
    first = next((row for row in rows if _starts_data(first_rows, row)), rows[0])
    notes = [
        *_skipped_above(rows, first),
        say("No header was found, so the columns are numbered. If one is there, choose its row."),
    ]
    return Header(
        NO_HEADER, ("",) * first_rows.width, first.line, first_rows.value_columns, tuple(notes)
    )


def _starts_data(first_rows: FirstRows, row: Record) -> bool:
    return first_rows.is_data(row) or not any(map(is_word, row.cells))


def _has_any(row: Record, known_names: Collection[str]) -> bool:
    return bool(known_names) and any(fold(cell) in known_names for cell in row.cells)


def _find_names(first_rows: FirstRows) -> Record | None:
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
        if not headed and first_rows.is_numbered_names(first):
            return first
        if not plain and not above and any(map(is_word, first_rows.over_values(first))):
            return first
    if not plain:
        return _commented_names(first_rows, rows[start - 1]) if start else None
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


def _commented_names(first_rows: FirstRows, row: Record) -> Record | None:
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
    return _is_units(lower) or (some_units and first_rows.filled > 2) or has_labels


def _is_units(row: Record) -> bool:
    cells = filled_cells(row)
    return sum(map(bool, map(_UNIT.fullmatch, cells))) > len(cells) / 2


def _header_at(names: Record, rows: list[Record], *, found: bool) -> Header:
    below = [row for row in rows if row.line > names.line]
    notes = _skipped_above(rows, names) if found else []
    titles, first_line = names.cells, names.line + names.span
    if not below:
        return Header(names.line, tuple(titles), first_line, (), ())
    first_rows = FirstRows(below)
    for row in below[: min(3, len(below) - 1)]:
        if not (is_rule(row) or _is_subheading(first_rows, row)):
            break
        first_line = row.line + row.span
        if not is_rule(row):
            notes.append(
                say(
                    "Line {line} has units or labels, not values, and was skipped.",
                    line=str(row.line),
                )
            )
    if found and any(map(is_value, first_rows.over_values(names))):
        notes.append(
            say(
                "Line {line} was read as the header. If it is data, set the header row to 0.",
                line=str(names.line),
            )
        )
    extents = sorted(map(extent, first_rows.typical))
    if extents[len(extents) // 2] > len(titles):
        notes.append(_row_names_note(names, first_rows))
        titles = ["", *titles]
    titles = titles + [""] * (0 if extents[-1] > len(titles) else first_rows.width - len(titles))
    value_columns = tuple(column for column in first_rows.value_columns if column < len(titles))
    return Header(names.line, tuple(titles), first_line, value_columns, tuple(notes))


def _is_subheading(first_rows: FirstRows, row: Record) -> bool:
    """Words over the columns of values, and no gap marked as data would mark it."""
    cells = first_rows.over_values(row)
    if any(map(is_value, row.cells)) or is_comment(row) or not any(map(is_word, cells)):
        return False
    no_gaps = all(form_of(cell) is not Sign.MISSING for cell in cells)
    no_labels = len(cells) == len(filled_cells(row)) and first_rows.width > 1
    return _is_units(row) or (no_gaps and (len(cells) > 1 or no_labels))


def _row_names_note(names: Record, first_rows: FirstRows) -> Message:
    """R writes no title over its row names. Any other surplus of cells would shift the columns."""
    labels = [row.cells[0] for row in first_rows.typical]
    counted = labels[0] in ("0", "1") and all(label.isdecimal() for label in labels)
    distinct = len(set(labels)) == len(labels) and (counted or not any(map(is_value, labels)))
    if not distinct or max(map(extent, first_rows.typical)) != len(names.cells) + 1:
        row = max(first_rows.typical, key=extent)
        raise UserError(
            say(
                "Line {line} has {cells} cells, but the header on line {header} has {names}. "
                "Check the separator and the header row, and put quotes around values "
                "that contain the separator.",
                line=str(row.line),
                cells=extent(row),
                header=str(names.line),
                names=len(names.cells),
            )
        )
    return say("The header is one name short, so the first column was read as row names.")


def _skipped_above(rows: list[Record], start: Record) -> list[Message]:
    count = sum(row.line < start.line for row in rows)
    note = say_count(
        "Skipped {count} line above the table, which starts on line {line}.",
        "Skipped {count} lines above the table, which starts on line {line}.",
        count,
        line=str(start.line),
    )
    return [note] if count else []
