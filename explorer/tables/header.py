"""Where the table starts, below any titles, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from explorer.messages import Message, UserError, say, say_count
from explorer.tables.cells import Sign, form_of, is_value, is_word
from explorer.tables.dates import DateForm
from explorer.tables.numerals import UNITS, Numeral
from explorer.tables.options import NO_HEADER
from explorer.tables.records import Record
from explorer.tables.table import fold

STUDIED_COLUMNS = 200
SHORTEST_TABLE = 3  # fewer rows of values above a header are details of the export

_UNIT = re.compile(rf"[(\[].*[)\]]|{UNITS}|.*[%$€£°/²³].{{0,3}}|-|(?i:usd|eur|units?|years?|days?)")
_COMMENT = re.compile(r"(?:#+|//|%)(?:\s+|$)|#(?=[a-z_]+\b(?![/!?]))|```")
_RULE = re.compile(r":?[-=_]{3,}:?")
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d")


@dataclass(frozen=True)
class Header:
    line: int  # or NO_HEADER
    titles: tuple[str, ...]  # as written, one for each cell of a row
    first_line: int  # of the rows below
    value_columns: tuple[int, ...]  # those that hold numbers or dates near the top
    notes: tuple[Message, ...]


class _Top:
    """The filled rows at the top of a file, and what most of them look like."""

    def __init__(self, rows: list[Record]) -> None:
        self.rows = rows
        plain = [row for row in rows if not _is_comment(row)] or rows
        body = [row for row in plain if any(map(is_value, row.cells))] or plain
        body = [row for row in body if len(row.cells) > 1] or body
        widths = Counter(len(row.cells) for row in body)
        self.width = max(widths, key=lambda width: (widths[width], width))
        self.body = [row for row in body if len(row.cells) == self.width]
        self.filled = sorted(len(_filled(row)) for row in self.body)[len(self.body) // 2]
        columns = zip(*(row.cells[:STUDIED_COLUMNS] for row in self.body), strict=True)
        self.value_columns = tuple(
            at
            for at, cells in enumerate(columns)
            if sum(map(is_value, cells)) > sum(map(is_word, cells[1:]))
        )

    def over_values(self, row: Record) -> list[str]:
        cells = row.cells
        return [cells[at] for at in self.value_columns if at < len(cells) and cells[at]]

    def is_wide(self, row: Record) -> bool:
        """Unlike a title, it has cells over most of the table."""
        filled = _filled(row)
        corner = len(row.cells) > 1 and not row.cells[0] and len(filled) == self.filled - 1
        row_names = len(row.cells) == self.width - 1 == len(filled) > 1
        return len(filled) > self.filled / 2 or corner or row_names

    def is_data(self, row: Record) -> bool:
        cells = self.over_values(row)
        if not self.is_wide(row) or _is_comment(row) or _filled(row)[0].endswith(":"):
            return False
        return sum(map(is_value, cells)) > sum(map(is_word, cells))

    def is_names(self, row: Record) -> bool:
        cells = self.over_values(row)
        if not self.is_wide(row) or (len(_filled(row)) == 2 and _filled(row)[0].endswith(":")):
            return False
        words = sum(map(is_word, cells or row.cells))
        return words > 0 and words >= sum(map(is_value, cells))

    def is_numbered_names(self, row: Record) -> bool:
        """Years, dates, doses or 0, 1, 2… that head columns of other values."""
        cells = self.over_values(row)
        below = [c for r in self.body if r.line > row.line for c in self.over_values(r)]
        if not below or not cells:
            return False
        if cells == [str(number) for number in range(len(cells))] and len(cells) > 1:
            return sum(not cell.lstrip("-").isdigit() for cell in below) > 0.6 * len(below)
        years = [int(cell) for cell in cells if _YEAR.fullmatch(cell)]
        if len(years) == len(cells):
            steps = [later - earlier for earlier, later in pairwise(years)]
            ordered = all(0 < step <= 25 for step in steps) or all(-25 <= s < 0 for s in steps)
            unlike = sum(map(bool, map(_YEAR.fullmatch, below))) < len(below) / 4
            return ordered and (unlike or set(steps) == {1}) and (unlike or len(years) > 2)
        styles = set(map(_style, cells))
        return styles.isdisjoint({"", *map(_style, below)})


def _filled(row: Record) -> list[str]:
    return [cell for cell in row.cells if cell]


def _extent(row: Record) -> int:
    return max((at + 1 for at, cell in enumerate(row.cells) if cell), default=0)


def _is_comment(row: Record) -> bool:
    return _COMMENT.match(row.cells[0]) is not None


def _style(cell: str) -> str:
    form = form_of(cell)
    return "date" if isinstance(form, DateForm) else form.unit if isinstance(form, Numeral) else ""


def _is_rule(row: Record) -> bool:
    return all(_RULE.fullmatch(cell) for cell in _filled(row))


def find_header(records: list[Record], chosen: int | None, known_names: Collection[str]) -> Header:
    """`known_names` are folded names that the caller expects to find."""
    trimmed = [row._replace(cells=[cell.strip() for cell in row.cells]) for row in records]
    rows = _first_table([row for row in trimmed if any(row.cells)])
    if not rows:
        raise UserError(say("The file is empty: it has no cells."))
    if chosen is None:
        top = _Top(rows)
        names = _named_row(top, known_names) or _find_names(top)
    elif chosen == NO_HEADER:
        names = None
    elif (names := next((row for row in rows if row.line == chosen), None)) is None:
        raise UserError(
            say("Line {line} has no column names. Choose another header row.", line=str(chosen))
        )
    if names is not None:
        return _header_at(names, rows, found=chosen is None)
    top = _Top(rows)
    if chosen == NO_HEADER:
        return Header(NO_HEADER, ("",) * top.width, rows[0].line, top.value_columns, ())
    first = next((row for row in rows if _starts_data(top, row)), rows[0])
    notes = [
        *_skipped_above(rows, first),
        say("No header was found, so the columns are numbered. If one is there, choose its row."),
    ]
    return Header(NO_HEADER, ("",) * top.width, first.line, top.value_columns, tuple(notes))


def _first_table(rows: list[Record]) -> list[Record]:
    """Without a second table, whose other width and types would mislead."""
    run = 0
    for at, (above, row) in enumerate(pairwise(rows), 1):
        cells = _filled(row)
        if cells[0].endswith(":") or _is_comment(row):
            continue
        if any(map(is_value, cells)):
            run += len(cells) > 2 or is_value(cells[0])
            continue
        set_apart = row.line > above.line + above.span or len(_filled(above)) == 1
        if run >= SHORTEST_TABLE and set_apart and len(cells) > 1 and all(map(is_word, cells)):
            return rows[:at]
    return rows


def _starts_data(top: _Top, row: Record) -> bool:
    return top.is_data(row) or not any(map(is_word, row.cells))


def _named_row(top: _Top, known_names: Collection[str]) -> Record | None:
    for row in top.rows if known_names else ():
        if top.is_wide(row) and any(fold(cell) in known_names for cell in row.cells):
            return row
    return None


def _find_names(top: _Top) -> Record | None:
    rows = top.rows
    if not top.value_columns:
        wide = [row for row in rows if top.is_wide(row)]
        return next((row for row in wide if not _is_comment(row)), rows[0])
    start = _first_data_row(top)
    above = [row for row in rows[:start] if top.is_names(row)]
    plain = [row for row in above if not _is_comment(row)]
    if start < len(rows):
        first = rows[start]
        headed = bool(plain) and len(_filled(plain[-1])) >= len(_filled(first)) - 1
        headed = headed and len(set(_filled(plain[-1]))) == len(_filled(plain[-1]))
        if not headed and top.is_numbered_names(first):
            return first
        if not plain and not above and any(map(is_word, top.over_values(first))):
            return first
    if not plain:
        return _commented_names(top, rows[start - 1]) if start else None
    names = plain[-1]
    for upper in reversed(plain[:-1]):
        if upper.line + upper.span == names.line and _describes(top, names, upper):
            names = upper
    return names


def _first_data_row(top: _Top) -> int:
    """The first row of values that is not just a detail above a later header."""
    rows = top.rows
    data = [at for at, row in enumerate(rows) if top.is_data(row)]
    if not data:
        return len(rows)
    earlier = [row.cells for row in rows[: data[0]] if top.is_names(row)]
    for count, (before, at) in enumerate(pairwise(data[: SHORTEST_TABLE + 1]), 1):
        names = rows[at - 1]
        if at - 1 == before or not top.is_names(names) or names.cells in earlier:
            continue
        set_apart = names.line > rows[at - 2].line + rows[at - 2].span
        keyed = is_word(rows[before].cells[0]) and top.filled <= 3
        if not earlier or (set_apart and keyed and count < SHORTEST_TABLE):
            return at
    return data[0]


def _commented_names(top: _Top, row: Record) -> Record | None:
    """The header as numpy writes it, after a #."""
    cells = row.cells
    if not _is_comment(row):
        # Too few names for the rows: refused later, with the likely cause.
        return row if 1 < len(cells) == len(_filled(row)) and all(map(is_word, cells)) else None
    if len(cells) == top.width + 1 and _COMMENT.fullmatch(cells[0]):
        cells = cells[1:]
    elif cells[0] not in ("#", "%") and not cells[0].startswith(("# of ", "% ")):
        cells = [_COMMENT.sub("", cells[0], count=1), *cells[1:]]
    names = row._replace(cells=cells)
    return names if len(cells) == top.width and top.is_names(names) else None


def _describes(top: _Top, lower: Record, upper: Record) -> bool:
    """Whether the upper of two rows of words holds the names, and the lower one units or notes."""
    names = _filled(upper)
    if len(set(names)) < len(names) or len(names) < len(_filled(lower)):
        return False
    return _is_units(lower) or top.filled > 2 or len(top.value_columns) < top.filled


def _is_units(row: Record) -> bool:
    cells = _filled(row)
    return sum(map(bool, map(_UNIT.fullmatch, cells))) > len(cells) / 2


def _header_at(names: Record, rows: list[Record], *, found: bool) -> Header:
    below = [row for row in rows if row.line > names.line]
    notes = _skipped_above(rows, names) if found else []
    titles, first_line = names.cells, names.line + names.span
    if not below:
        return Header(names.line, tuple(titles), first_line, (), ())
    top = _Top(below)
    for row in below[: min(3, len(below) - 1)]:
        if not (_is_rule(row) or _is_subheading(top, row)):
            break
        first_line = row.line + row.span
        if not _is_rule(row):
            notes.append(
                say(
                    "Line {line} has units or labels, not values, and was skipped.",
                    line=str(row.line),
                )
            )
    if found and not any(map(is_word, top.over_values(names))) and top.over_values(names):
        notes.append(
            say(
                "Line {line} was read as the header. If it is data, set the header row to 0.",
                line=str(names.line),
            )
        )
    extents = sorted(map(_extent, top.body))
    if extents[len(extents) // 2] > len(titles):
        notes.append(_row_names_note(names, top))
        titles = ["", *titles]
    titles = titles + [""] * (0 if extents[-1] > len(titles) else top.width - len(titles))
    value_columns = tuple(column for column in top.value_columns if column < len(titles))
    return Header(names.line, tuple(titles), first_line, value_columns, tuple(notes))


def _is_subheading(top: _Top, row: Record) -> bool:
    cells = top.over_values(row)
    if any(map(is_value, row.cells)) or _is_comment(row) or not any(map(is_word, cells)):
        return False
    no_gaps = all(form_of(cell) is not Sign.MISSING for cell in cells)
    return _is_units(row) or (no_gaps and len(cells) > 1)


def _row_names_note(names: Record, top: _Top) -> Message:
    """R writes no title over its row names. Any other surplus of cells would shift the columns."""
    labels = [row.cells[0] for row in top.body]
    counted = labels[0] in ("0", "1") and all(label.isdecimal() for label in labels)
    distinct = len(set(labels)) == len(labels) and (counted or not any(map(is_value, labels)))
    if not distinct or max(map(_extent, top.body)) != len(names.cells) + 1:
        row = max(top.body, key=_extent)
        raise UserError(
            say(
                "Line {line} has {cells} cells, but the header on line {header} has {names}. "
                "Check the separator and the header row, and put quotes around values "
                "that contain the separator.",
                line=str(row.line),
                cells=_extent(row),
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
