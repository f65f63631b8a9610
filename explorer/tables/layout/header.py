"""Where the table starts, below any titles, and what its header of one or more rows calls it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from explorer.messages import Message, UserError, say, say_count
from explorer.tables.io.records import SplitRow
from explorer.tables.layout.first_rows import (
    FirstRows,
    below_settings,
    commented_names,
    count_values,
    count_words,
    extent,
    filled_cells,
    find_names,
    first_table,
    is_comment,
    is_rule,
    is_units,
    is_year,
    notation_of,
)
from explorer.tables.note import KEPT_LINES, Note, Offer, noted, offer
from explorer.tables.options import NO_HEADER, ReadOptions
from explorer.tables.table import fold
from explorer.tables.values.forms import Sign, form_of, is_value, is_word

STUDIED_ROWS = 20
MOST_ROWS = 3  # on either side of the names

CLOSE_YEARS = 10  # three or more numbers this near one another are no chance

_PERIOD = re.compile(r"(?:1[89]|2[01])\d\d(?:[-/–]\d\d(?:\d\d)?)?(?: ?[^\d.,]{1,4})?")
_LIKE_A_YEAR = re.compile(r"[12]\d{3}")
_WHOLE = re.compile(r"\d{3,}")
_SCALE = re.compile(r"\(?(?:\D{1,4} ?1(?:[ .,']?000)+|1(?:[ .,']?000)+ ?[^\d.,]+|\D{0,3}000s?)\)?")
_ROW_LABEL = re.compile(r"(?:year|ano|año|jahr|année|period|período|unit|unidade)s?:?", re.I)


@dataclass(frozen=True)
class Header:
    line: int  # or NO_HEADER
    titles: tuple[str, ...]  # one for each cell of a row
    first_line: int  # of the rows below
    value_columns: tuple[int, ...] = ()  # those that hold numbers or dates near the top
    notes: tuple[Message, ...] = ()
    lines: tuple[int, ...] = ()  # all that the titles come from
    written: tuple[str, ...] = ()  # the cells on `line`, by which a repeat of it is known


def find_header(
    records: list[SplitRow], options: ReadOptions, known_names: Collection[str]
) -> Header:
    """The header among a file's top rows. The caller expects `known_names`, in folded case."""
    chosen = options.header_row
    trimmed = [row._replace(cells=[cell.strip() for cell in row.cells]) for row in records]
    filled = [row for row in trimmed if any(row.cells)]
    rows = first_table(below_settings(filled) if chosen is None else filled)
    if not rows:
        raise UserError(say("The file is empty: it has no cells."))
    first_rows = FirstRows(rows)
    if chosen == NO_HEADER:
        return Header(NO_HEADER, ("",) * first_rows.width, rows[0].line, first_rows.value_columns)
    if chosen is None:
        names = find_names(first_rows) or _numbered_names(first_rows)
        if names is None or not _has_any(names, known_names):
            named = (row for row in rows if first_rows.is_wide(row) and _has_any(row, known_names))
            other = next(named, names)
            # One row of a stacked header may hold a name or two, and is still only a part of it.
            stacked = names and other in groups_above(names, rows)
            names = names if stacked else other
    elif (names := next((row for row in rows if row.line == chosen), None)) is None:
        raise no_names_on(chosen)
    elif is_comment(names):
        names = commented_names(first_rows, names) or names
    header = _no_header(first_rows, options) if names is None else _header_at(names, rows, options)
    top = min(header.lines or [header.line or header.first_line])
    start = next(row for row in rows if row.line >= top)
    skipped = _skipped_above(filled, start, rows[0] is not filled[0]) if chosen is None else []
    return replace(header, notes=(*skipped, *header.notes))


def _no_header(first_rows: FirstRows, options: ReadOptions) -> Header:
    rows = first_rows.rows
    kept = options.keep_lines
    first = next((r for r in rows if _starts_data(first_rows, r) or r.line in kept), rows[0])
    message = say(
        "No header was found, so the columns are numbered. If one is there, choose its row."
    )
    notes = (noted(message, header_on(first.line), None, [first.line]),)
    return Header(NO_HEADER, ("",) * first_rows.width, first.line, first_rows.value_columns, notes)


def no_names_on(line: int) -> UserError:
    message = say("Line {line} has no column names. Choose another header row.", line=str(line))
    return UserError(message)


def header_on(line: int) -> Offer:
    return offer(say("Take line {line} as the header", line=str(line)), header_row=line)


def as_data(lines: Collection[int]) -> Offer:
    label = say_count("Read {count} line as data", "Read {count} lines as data", len(lines))
    return offer(label, keep_lines=tuple(lines))


def _starts_data(first_rows: FirstRows, row: SplitRow) -> bool:
    with_gaps = first_rows.fits(row) and count_values(first_rows.over_values(row)) > 0
    return first_rows.is_data(row) or with_gaps or not count_words(row.cells)


def _has_any(row: SplitRow, known_names: Collection[str]) -> bool:
    return bool(known_names) and any(fold(cell) in known_names for cell in row.cells)


def _numbered_names(first_rows: FirstRows) -> SplitRow | None:
    """Years that repeat under groups, where the groups are too sparse to pass for names."""
    rows = first_rows.rows
    at = next((at for at, row in enumerate(rows[:-1]) if first_rows.is_data(row)), None)
    if at is None:
        return None
    above = next(iter(groups_above(rows[at], rows)), None)
    data = FirstRows(rows[at + 1 :])
    return rows[at] if is_heading(rows[at], above, data) else None


def _header_at(names: SplitRow, rows: list[SplitRow], options: ReadOptions) -> Header:
    found = options.header_row is None
    below = [row for row in rows if row.line > names.line]
    titles, used, first_line = names.cells, [names], names.line + names.span
    if not below:
        return Header(names.line, tuple(titles), first_line)
    below = _without_remarks(below, len(titles))
    first_rows = FirstRows(below)
    lower, numbered = _rows_under(names, first_rows, options)
    if lower:
        first_line = lower[-1].line + lower[-1].span
    worded = [row for row in lower if not is_rule(row) and row not in numbered]
    extents = sorted(map(extent, first_rows.typical))
    short = extents[len(extents) // 2] > len(titles)
    if not short:
        groups = groups_above(names, rows) if found else []
        needed = [*numbered, *groups[: is_units(names)]]  # units alone name nothing
        others = [row for row in worded + groups if row not in needed]
        titles, used = join_titles(names, others, needed, first_rows)
    notes: list[Message] = [_units_note(row) for row in worded if row not in used]
    if len(used) > 1:
        notes.append(_joined_note(names, used))
    elif found and count_values(first_rows.over_values(names)):
        message = say(
            "Line {line} was read as the header. If it is data, set the header row to 0.",
            line=str(names.line),
        )
        other = offer(say("Read with no header"), header_row=NO_HEADER)
        notes.append(noted(message, other, None, [names.line]))
    if short:
        notes.append(_row_names_note(names, first_rows))
        titles = ["", *titles]
    titles = titles + [""] * (0 if extents[-1] > len(titles) else first_rows.width - len(titles))
    return Header(
        line=names.line,
        titles=tuple(titles),
        first_line=first_line,
        value_columns=tuple(column for column in first_rows.value_columns if column < len(titles)),
        notes=tuple(notes),
        lines=tuple(row.line for row in used),
        written=("",) * short + tuple(names.cells),
    )


def _without_remarks(rows: list[SplitRow], width: int) -> list[SplitRow]:
    """The rows less any words past their last column, where that column holds values."""
    ends = [row.cells[-1] for row in rows if len(row.cells) == width]
    if sum(map(is_value, ends)) <= sum(map(is_word, ends)):
        return rows
    return [
        row._replace(cells=row.cells[:width]) if ends_in_remark(row.cells, width) else row
        for row in rows
    ]


def ends_in_remark(cells: list[str], width: int) -> bool:
    if len(cells) <= width or is_word(cells[width - 1]):
        return False
    first = next(filter(str.strip, cells[width:]), "")
    return is_word(first) or first.strip() == "*"


def _rows_under(
    names: SplitRow, first_rows: FirstRows, options: ReadOptions
) -> tuple[list[SplitRow], list[SplitRow]]:
    """The rows between the names and the data, and those of them that hold years or the like."""
    rows, lower, numbered = first_rows.rows, list[SplitRow](), list[SplitRow]()
    for at, row in enumerate(rows[: min(MOST_ROWS, len(rows) - 1)]):
        if row.line in options.keep_lines:
            break
        if not (is_rule(row) or _is_subheading(first_rows, row)):
            above = next((up for up in lower[::-1] if not (is_rule(up) or is_units(up))), names)
            data = FirstRows(rows[at + 1 : at + 1 + STUDIED_ROWS])
            if not is_heading(row, above, data):
                break
            numbered += [row] if has_numbered_names(row, data) else []
        lower.append(row)
    return lower, numbered


def _is_subheading(first_rows: FirstRows, row: SplitRow) -> bool:
    """Words over the columns of values, and no gap marked as data would mark it."""
    cells = first_rows.over_values(row)
    if count_values(row.cells) or is_comment(row) or not count_words(cells):
        return False
    no_gaps = all(form_of(cell) is not Sign.MISSING for cell in cells)
    no_labels = len(cells) == len(filled_cells(row)) and first_rows.width > 1
    return is_units(row) or (no_gaps and (len(cells) > 1 or no_labels))


def _units_note(row: SplitRow) -> Note:
    message = say(
        "Line {line} has units or labels, not values, and was skipped.", line=str(row.line)
    )
    return noted(message, as_data([row.line]), None, [row.line])


def _joined_note(names: SplitRow, used: list[SplitRow]) -> Note:
    lines = tuple(row.line for row in used)
    message = say(
        "The header has several rows, so the names were joined from lines {lines}.", lines=lines
    )
    other = as_data(lines[-1:]) if lines[-1] > names.line else header_on(names.line)
    return noted(message, other, None, lines)


def _row_names_note(names: SplitRow, first_rows: FirstRows) -> Message:
    """A note that the header lacks a title over row names, as R writes it. Or else a refusal."""
    labels = [row.cells[0] for row in first_rows.typical]
    counted = labels[0] in ("0", "1") and all(label.isdecimal() for label in labels)
    distinct = len(set(labels)) == len(labels) and (counted or not count_values(labels))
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


def _skipped_above(rows: list[SplitRow], start: SplitRow, settings: bool) -> list[Message]:
    """A note on the lines above the table. It offers the last that could be a header."""
    above = [row for row in rows if row.line < start.line]
    note = say_count(
        "Skipped {count} line above the table, which starts on line {line}.",
        "Skipped {count} lines above the table, which starts on line {line}.",
        len(above),
        line=str(start.line),
    )
    wide = [row.line for row in above if 0 <= extent(row) - extent(start) <= 1]
    other = header_on(rows[0].line) if settings else header_on(wide[-1]) if wide else None
    return [noted(note, other, None, [row.line for row in above[:KEPT_LINES]])] if above else []


def is_heading(row: SplitRow, above: SplitRow | None, data: FirstRows) -> bool:
    """Whether a row with numbers in it is part of the header, given the rows below it."""
    cells, over = _padded(row, data.width), _padded(above, data.width)
    own = [at for at in data.value_columns if cells[at] not in ("", over[at])]
    values = [at for at in own if is_value(cells[at])]
    if not own:  # pandas puts the name of its index on a row of its own
        return _names_the_blanks(cells, over)
    if not values or is_comment(row):
        return False
    words = count_words([cells[at] for at in own])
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
    unlike = {notation_of(cells[at]) for at in values}.isdisjoint({"", *map(notation_of, below)})
    names = _joined(_spread([over, cells], data.value_columns))
    grouped = spans > 1 and (unlabelled or unlike) and len({names[at] for at in own}) == len(own)
    return grouped or (unlike and words > 0)


def has_numbered_names(row: SplitRow, data: FirstRows) -> bool:
    """Whether a heading's numbers tell what the columns hold, as years do and 1000 t does not."""
    cells = data.over_values(row)
    if any(map(_SCALE.fullmatch, row.cells)) or not count_values(cells):
        return False
    return any(map(_PERIOD.fullmatch, cells)) or not count_words(cells)


def _names_the_blanks(cells: list[str], over: list[str]) -> bool:
    filled = [at for at, cell in enumerate(cells) if cell]
    first = next((at for at, title in enumerate(over) if title), 0)
    return bool(filled) and all(at < first and is_word(cells[at]) for at in filled)


def _spans(titles: Sequence[str]) -> int:
    """How many titles repeat, or are blank after another, as those of merged cells are."""
    first = next((at for at, title in enumerate(titles) if title), len(titles))
    return len(titles[first:]) - len({*titles[first:]} - {""})


def groups_above(names: SplitRow, rows: list[SplitRow]) -> list[SplitRow]:
    """The rows just above the names that could be over groups of them, nearest first."""
    groups: list[SplitRow] = []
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
    names: SplitRow, others: list[SplitRow], needed: list[SplitRow], data: FirstRows
) -> tuple[list[str], list[SplitRow]]:
    """The titles, and the rows that they come from.

    Names that tell the columns apart stand alone. Of `others`, a row joins them only if it tells
    more columns apart; otherwise it just names those that have no name.
    """
    width = len(names.cells)
    rows = sorted([names, *others, *needed], key=lambda row: row.line)
    cells = _spread([_padded(row, width) for row in rows], data.value_columns)
    spread = {row.line: each for row, each in zip(rows, cells, strict=True)}

    def titles_of(chosen: list[SplitRow]) -> list[str]:
        return _joined([spread[line] for line in sorted(row.line for row in chosen)])

    def repeats(chosen: list[SplitRow]) -> int:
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


def _padded(row: SplitRow | None, width: int) -> list[str]:
    return [*(row.cells if row else ()), *[""] * width][:width]


def _spread(rows: list[list[str]], value_columns: Sequence[int]) -> list[list[str]]:
    """The rows with each merged cell repeated to its right, as far as the group above it goes."""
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
