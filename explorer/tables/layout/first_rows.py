"""What the rows at the top of a file look like, and which of them holds the names."""

import re
from collections import Counter
from functools import cached_property
from itertools import dropwhile, pairwise, takewhile

from explorer.tables.io.records import SplitRow
from explorer.tables.table import fold
from explorer.tables.values.dates import DateForm
from explorer.tables.values.forms import form_of, is_value, is_word
from explorer.tables.values.numerals import UNITS, Numeral
from explorer.tables.values.sexagesimals import Sexagesimal

STUDIED_COLUMNS = 200
SHORTEST_TABLE = 3  # fewer rows of values above a header are details of the export

COMMENT = re.compile(r"(?:#+|//|[%;!])(?:\s+|$)|#(?=[a-z_]+\b(?![/!?]))|```")
_RULE = re.compile(r":?[-=_]{3,}:?")
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d")
COMMENT_ROWS = 12
LONG_TABLE = 8

_BREAK = re.compile(r"\W+")
_CODE = re.compile(r"[a-z]\w*|\w+[\d_A-Z]\w*")  # a variable's name, unlike a title's word
_COLUMNS = re.compile(r"(?:columns?|fields?|colunas|campos): *", re.IGNORECASE)
_UNITS_LABEL = re.compile(r"(?:units?|unidades?):", re.IGNORECASE)
_UNIT = re.compile(
    rf"[(\[].*[)\]]|{UNITS}|a\.u\.|.m-1|.*[%$€£°/²³].{{0,3}}|-|(?i:usd|eur|units?|years?|days?)"
)


class FirstRows:
    """The filled rows at the top of a file, and what most of them look like."""

    def __init__(self, rows: list[SplitRow]) -> None:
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
        """Whether most of a column's cells are values. The first may be its name."""
        values = 0
        for cell in cells:
            values += is_value(cell)
            if values > len(cells) / 2:
                return True
        return values > sum(map(is_word, cells[1:]))

    @cached_property
    def full_columns(self) -> tuple[int, ...]:
        """The columns that most rows fill."""
        columns = zip(*(row.cells[:STUDIED_COLUMNS] for row in self.typical), strict=True)
        return tuple(at for at, cells in enumerate(columns) if cells.count("") < len(cells) / 2)

    def over_values(self, row: SplitRow) -> list[str]:
        cells = row.cells
        return [cells[at] for at in self.value_columns if at < len(cells) and cells[at]]

    def is_wide(self, row: SplitRow) -> bool:
        """Whether a row has cells over most of the table, unlike a title."""
        filled = filled_cells(row)
        corner = len(row.cells) > 1 and not row.cells[0] and len(filled) == self.filled - 1
        row_names = len(row.cells) == self.width - 1 == len(filled) > 1
        return len(filled) > self.filled / 2 or corner or row_names

    def is_data(self, row: SplitRow) -> bool:
        cells = self.over_values(row)
        if not self.is_wide(row) or is_comment(row) or filled_cells(row)[0].endswith(":"):
            return False
        if self._is_dated_detail(row):
            return False
        values = count_values(cells)
        return values > len(cells) / 2 or values > count_words(cells)

    def fits(self, row: SplitRow) -> bool:
        """Whether a row could be data, however many gaps it has."""
        whole = len(row.cells) == self.width and not is_comment(row)
        return whole and not count_words(self.over_values(row))

    def _is_dated_detail(self, row: SplitRow) -> bool:
        """Whether a row holds dates about each series, under a label where periods should be."""
        label, *cells = self.over_values(row) or [""]
        if not is_word(label) or {*map(notation_of, cells)} != {"DateForm"}:
            return False
        last = self.over_values(self.typical[-1])[1:]
        return self.value_columns[0] == 0 and "DateForm" not in map(notation_of, last)

    def is_names(self, row: SplitRow) -> bool:
        cells = self.over_values(row)
        filled = filled_cells(row)
        title = filled == row.cells[:1] and len(self.value_columns) > 1
        if title or not self.is_wide(row) or (len(filled) == 2 and filled[0].endswith(":")):
            return False
        surplus = len(row.cells) - self.width
        shifted = [row.cells[at + surplus] for at in self.value_columns] if surplus > 0 else []
        if shifted and all(map(is_value, shifted)):
            return False  # data, with a separator inside a cell
        words = count_words(cells or row.cells)
        return words > 0 and words >= count_values(cells)

    def is_numbered_names(self, row: SplitRow) -> bool:
        """Whether a row holds years, dates, doses or 0, 1, 2… that head other values."""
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
        styles = set(map(notation_of, cells))
        return styles.isdisjoint({"", *map(notation_of, below)})


def count_values(cells: list[str]) -> int:
    return sum(map(is_value, cells))


def count_words(cells: list[str]) -> int:
    return sum(map(is_word, cells))


def notation_of(cell: str) -> str:
    """What sets a value apart from a bare number."""
    form = form_of(cell)
    if isinstance(form, DateForm | Sexagesimal):
        return type(form).__name__
    return form.unit + "<" * form.limit if isinstance(form, Numeral) else ""


def filled_cells(row: SplitRow) -> list[str]:
    return [*filter(None, row.cells)]


def extent(row: SplitRow) -> int:
    return next((at for at in range(len(row.cells), 0, -1) if row.cells[at - 1]), 0)


def is_comment(row: SplitRow) -> bool:
    return COMMENT.match(row.cells[0]) is not None


def is_year(cell: str) -> bool:
    return _YEAR.fullmatch(cell.strip()) is not None


def is_rule(row: SplitRow) -> bool:
    return all(_RULE.fullmatch(cell) for cell in filled_cells(row))


def below_settings(rows: list[SplitRow]) -> list[SplitRow]:
    """The rows below any block of settings, each a label and its value, that heads a table."""
    filled = [[] if is_comment(row) else filled_cells(row)[:STUDIED_COLUMNS] for row in rows]
    counts = [*map(count_values, filled)]
    valued = [at for at, count in enumerate(counts) if count]
    for size, start in enumerate(valued[: 1 - SHORTEST_TABLE]):
        block, below = valued[:size], valued[size:]
        if size >= SHORTEST_TABLE:
            between = range(block[-1] + 1, start)
            headed = any(len(filled[at]) >= max(len(filled[start]) - 1, 2) for at in between)
            set_apart = rows[start].line - rows[block[-1]].line > start - block[-1]
            fuller = min(counts[at] for at in below[:SHORTEST_TABLE]) > 1
            if (headed and (set_apart or fuller)) or (fuller and is_value(filled[start][0])):
                # Rows with gaps have one value too, but no label of their own at their start.
                margin = rows[start].cells.index(filled[start][0]) + 1
                labels = {c for at in block if counts[at] == 1 for c in rows[at].cells[:margin]}
                single = sum(map(is_word, labels)) > 0.7 * size
                # With names of its own, it is a table, unless it is a mere list above a longer one.
                named = any(len(cells) >= len(filled[block[0]]) for cells in filled[: block[0]])
                minor = single and fuller and (not named or len(below) >= min(size, LONG_TABLE))
                return rows[block[-1] + 1 :] if minor or (headed and not named) else rows
        if not is_word(filled[start][0]) and counts[start] > 1:
            break
    return rows


def first_table(rows: list[SplitRow]) -> list[SplitRow]:
    """The rows before any second table, whose other width and types would mislead."""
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


def find_names(first_rows: FirstRows) -> SplitRow | None:
    rows = first_rows.rows
    if not first_rows.value_columns:
        wide = [row for row in rows if first_rows.is_wide(row)]
        return next((row for row in wide if not is_comment(row)), rows[0])
    start = _first_data_row(first_rows)
    above = [row for row in rows[:start] if first_rows.is_names(row)]
    plain = [row for row in above if not is_comment(row)]
    top = [*dropwhile(first_rows.fits, rows[:start][::-1])][::-1]  # less early rows with gaps
    if start < len(rows):
        first = rows[start]
        headed = bool(plain) and len(filled_cells(plain[-1])) >= len(filled_cells(first)) - 1
        headed = headed and len(set(filled_cells(plain[-1]))) == len(filled_cells(plain[-1]))
        if top and not plain and is_comment(top[-1]):
            headed = _names_in_comments(first_rows, top) is not None
        if not headed and first_rows.is_numbered_names(first):
            return first
        if not plain and not above and count_words(first_rows.over_values(first)):
            return first
    if not plain:
        return _names_in_comments(first_rows, top) if top else None
    plain = [row for row in plain if first_rows.over_values(row)] or plain
    # A first row of data with a stray word is wordy too, but it also has values.
    pure = [r for r in plain if all(map(is_year, filter(is_value, first_rows.over_values(r))))]
    plain = pure or plain
    names = plain[-1]
    tagged = all(cell[0] + cell[-1] == "{}" for cell in filled_cells(names))  # JSON, as in surveys
    for upper, lower in reversed([*pairwise(plain)]):
        if upper.line + upper.span != lower.line or names.line - lower.line > 2:
            break
        if _describes(first_rows, names, upper) or (tagged and _could_name(upper, lower)):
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


def _names_in_comments(first_rows: FirstRows, above: list[SplitRow]) -> SplitRow | None:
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


def _unlabelled(row: SplitRow) -> SplitRow:
    """A comment such as “# Columns: x y” without its first word."""
    first, *others = row.cells
    if others and COMMENT.fullmatch(first) and _COLUMNS.fullmatch(others[0]):
        return row._replace(cells=[first, *others[1:]])
    return row._replace(cells=[_COLUMNS.sub("", first), *others])


def commented_names(first_rows: FirstRows, row: SplitRow) -> SplitRow | None:
    """The header as numpy writes it, after a #."""
    cells = row.cells
    if not is_comment(row):
        # Too few names for the rows: refused later, with the likely cause.
        return (
            row if 1 < len(cells) == len(filled_cells(row)) and all(map(is_word, cells)) else None
        )
    # With no comment above it, #n is the name of a count.
    counts = re.match(r"#\w", cells[0]) and not any(
        is_comment(r) for r in first_rows.rows if r.line < row.line
    )
    if len(cells) == first_rows.width + 1 and COMMENT.fullmatch(cells[0]):
        cells = cells[1:]
    elif cells[0] not in ("#", "%") and not cells[0].startswith(("# of ", "% ")) and not counts:
        cells = [COMMENT.sub("", cells[0], count=1), *cells[1:]]
    names = row._replace(cells=cells)
    return names if len(cells) == first_rows.width and first_rows.is_names(names) else None


def _could_name(upper: SplitRow, lower: SplitRow) -> bool:
    names = filled_cells(upper)
    return len(set(names)) == len(names) >= len(filled_cells(lower))


def _describes(first_rows: FirstRows, lower: SplitRow, upper: SplitRow) -> bool:
    """Whether the upper of two rows of words holds the names, and the lower one units or notes."""
    if not _could_name(upper, lower):
        return False
    names, cells = filled_cells(upper), filled_cells(lower)
    pairs = [(fold(a), fold(b)) for a, b in zip(upper.cells, lower.cells, strict=False) if a]
    wordier = (
        sum(len(_BREAK.findall(b)) > len(_BREAK.findall(a)) for a, b in pairs) >= len(pairs) / 2
    )
    coded = len(names) > 3 or any(map(_CODE.fullmatch, names)) or any(a in b for a, b in pairs)
    if (wordier and coded) or any(a == b for a, b in pairs):
        return True
    some_units = any(map(_UNIT.fullmatch, cells)) or len(set(cells)) < len(names)
    has_labels = len(first_rows.value_columns) < first_rows.filled
    return is_units(lower) or (some_units and first_rows.filled > 2) or has_labels


def is_units(row: SplitRow) -> bool:
    cells = filled_cells(row)
    return sum(map(bool, map(_UNIT.fullmatch, cells))) > len(cells) / 2
