"""A header of several rows: groups above the names, and years or units below them."""

import re
from collections.abc import Sequence

from explorer.tables.io.records import Record
from explorer.tables.layout.first_rows import FirstRows, filled_cells, is_comment, is_year
from explorer.tables.values.forms import is_value, is_word

MOST_ROWS = 3  # on either side of the names

CLOSE_YEARS = 10  # three or more numbers this near one another are no chance

_PERIOD = re.compile(r"(?:1[89]|2[01])\d\d(?:[-/–]\d\d(?:\d\d)?)?(?: ?[^\d.,]{1,4})?")
_LIKE_A_YEAR = re.compile(r"[12]\d{3}")
_WHOLE = re.compile(r"\d{3,}")
_SCALE = re.compile(r"\(?(?:\D{1,4} ?1(?:[ .,']?000)+|1(?:[ .,']?000)+ ?[^\d.,]+|\D{0,3}000s?)\)?")
_ROW_LABEL = re.compile(r"(?:year|ano|año|jahr|année|period|período|unit|unidade)s?:?", re.I)


def is_heading(row: Record, above: Record | None, data: FirstRows) -> bool:
    """Whether a row with numbers in it is part of the header, given the rows below it."""
    cells, over = _padded(row, data.width), _padded(above, data.width)
    own = [at for at in data.value_columns if cells[at] not in ("", over[at])]
    values = [at for at in own if is_value(cells[at])]
    if not own:  # pandas puts the name of its index on a row of its own
        return _names_the_blanks(cells, over, data)
    if not values or is_comment(row):
        return False
    words = data.count_words([cells[at] for at in own])
    stubs = [at for at in data.full_columns if at not in own and at < own[0]]
    free = all(cells[at] in ("", over[at]) or _ROW_LABEL.fullmatch(cells[at]) for at in stubs)
    unlabelled = bool(stubs) and free
    spans = _spans([over[at] for at in own])
    below = [each.cells[at] for each in data.typical for at in values if each.cells[at]]
    if all(_PERIOD.fullmatch(cells[at]) for at in values):
        # A title that is merged over the header's rows is saved in each of them.
        if unlabelled and (spans or all(is_word(cells[at]) for at in stubs)):
            return True
        years = [int(cells[at][:4]) for at in values]
        if sum(map(is_year, below)) >= len(below) * (0.75 if unlabelled else 0.25):
            return False
        if len(years) == 1:
            return unlabelled or (free and words > 0)
        far = not any(map((_LIKE_A_YEAR if len(years) > 2 else _WHOLE).fullmatch, below))
        close = len(years) > 2 and max(years) - min(years) <= CLOSE_YEARS
        return bool(far or spans or (free and (stubs or words or close)))
    if unlabelled and words > len(values):
        return True
    if all(_SCALE.fullmatch(cells[at]) for at in values):
        return free and not any(map(_SCALE.fullmatch, below)) and len(values) <= len(own) / 2 + 1
    # Months, doses or the like, under groups that span them.
    unlike = {data.style(cells[at]) for at in values}.isdisjoint({"", *map(data.style, below)})
    names = _joined(_spread([over, cells], data.value_columns))
    grouped = spans > 1 and (unlabelled or unlike) and len({names[at] for at in own}) == len(own)
    return grouped or (unlike and words > 0)


def has_numbered_names(row: Record, data: FirstRows) -> bool:
    """Whether a heading's numbers tell what the columns hold, as years do and 1000 t does not."""
    cells = data.over_values(row)
    if any(map(_SCALE.fullmatch, row.cells)) or not data.count_values(cells):
        return False
    return any(map(_PERIOD.fullmatch, cells)) or not data.count_words(cells)


def _names_the_blanks(cells: list[str], over: list[str], data: FirstRows) -> bool:
    filled = [at for at, cell in enumerate(cells) if cell]
    first = next((at for at, title in enumerate(over) if title), 0)
    return bool(filled) and all(at < first and is_word(cells[at]) for at in filled)


def _spans(titles: Sequence[str]) -> int:
    """How many titles repeat, or are blank after another, as those of merged cells are."""
    first = next((at for at, title in enumerate(titles) if title), len(titles))
    return len(titles[first:]) - len({*titles[first:]} - {""})


def groups_above(names: Record, rows: list[Record]) -> list[Record]:
    """The rows just above the names that could be over groups of them, nearest first."""
    groups: list[Record] = []
    for row in [row for row in rows if row.line < names.line][::-1][:MOST_ROWS]:
        cells, lower = row.cells, groups[-1] if groups else names
        placed = len(cells) == len(names.cells) or "" in cells
        grouped = _spans(_padded(row, len(names.cells))) or any(map(is_year, cells)) or not cells[0]
        if row.line + row.span != lower.line or not (placed and grouped and any(cells[1:])):
            break
        if is_comment(row) or filled_cells(row)[0].endswith(":"):
            break
        groups.append(row)
    return groups


def join_titles(
    names: Record, others: list[Record], needed: list[Record], data: FirstRows
) -> tuple[list[str], list[Record]]:
    """The titles, and the rows that they come from.

    Names that tell the columns apart stand alone. Of `others`, a row joins them only if it tells
    more columns apart; otherwise it just names those that have no name.
    """
    width = len(names.cells)
    rows = sorted([names, *others, *needed], key=lambda row: row.line)
    cells = _spread([_padded(row, width) for row in rows], data.value_columns)
    spread = {row.line: each for row, each in zip(rows, cells, strict=True)}

    def titles_of(chosen: list[Record]) -> list[str]:
        return _joined([spread[line] for line in sorted(row.line for row in chosen)])

    def repeats(chosen: list[Record]) -> int:
        titles = [title for title in titles_of(chosen) if title]
        return len(titles) - len(set(titles))

    used = [names, *needed]
    for row in others:
        if repeats([*used, row]) < repeats(used):
            used.append(row)
    titles = titles_of(used) if len(used) > 1 else list(names.cells)
    for row in others:
        written = _padded(row, width)
        blanks = [at for at in data.full_columns if at < width and written[at] and not titles[at]]
        for at in blanks:
            titles[at] = written[at]
        if blanks and row not in used:
            used.append(row)
    return titles, sorted(used, key=lambda row: row.line)


def _padded(row: Record | None, width: int) -> list[str]:
    return [*(row.cells if row else ()), *[""] * width][:width]


def _spread(rows: list[list[str]], value_columns: Sequence[int]) -> list[list[str]]:
    """A merged cell is saved in its first column. It ends where a group above it does."""
    spread, starts = [], set[int]()
    for number, written in enumerate(rows):
        cells = list(written)
        for at in range(min(value_columns, default=0) + 1, len(cells)):
            if not cells[at] and at not in starts and any(row[at] for row in rows[number + 1 :]):
                cells[at] = cells[at - 1]
        starts |= {at for at in range(1, len(cells)) if cells[at] != cells[at - 1]}
        spread.append(cells)
    return spread


def _joined(rows: list[list[str]]) -> list[str]:
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*rows, strict=True)]
