"""Where the table starts, below any titles, and what its columns are called."""

from collections.abc import Collection
from dataclasses import dataclass

from explorer.messages import Message, UserError, say, say_count
from explorer.tables.io.records import Record
from explorer.tables.layout.first_rows import (
    FirstRows,
    extent,
    filled_cells,
    first_table,
    is_comment,
    is_rule,
)
from explorer.tables.layout.headings import (
    MOST_ROWS,
    groups_above,
    has_numbered_names,
    is_heading,
    join_titles,
)
from explorer.tables.layout.names_row import commented_names, find_names, is_units
from explorer.tables.note import KEPT_LINES, Note, Offer, noted, offer
from explorer.tables.options import NO_HEADER, ReadOptions
from explorer.tables.table import fold
from explorer.tables.values.forms import Sign, form_of, is_value, is_word

STUDIED_ROWS = 20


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
    records: list[Record], options: ReadOptions, known_names: Collection[str]
) -> Header:
    """`known_names` are folded names that the caller expects to find."""
    chosen = options.header_row
    trimmed = [row._replace(cells=[cell.strip() for cell in row.cells]) for row in records]
    rows = first_table([row for row in trimmed if any(row.cells)])
    if not rows:
        raise UserError(say("The file is empty: it has no cells."))
    first_rows = FirstRows(rows)
    if chosen == NO_HEADER:
        return Header(NO_HEADER, ("",) * first_rows.width, rows[0].line, first_rows.value_columns)
    if chosen is None:
        names = find_names(first_rows)
        if names is None:
            names = _numbered_names(first_rows)
        if names is None or not _has_any(names, known_names):
            named = (row for row in rows if first_rows.is_wide(row) and _has_any(row, known_names))
            other = next(named, names)
            # One row of a stacked header may hold a name or two, and is still only a part of it.
            stacked = names and other in groups_above(names, rows)
            names = names if stacked else other
    elif (names := next((row for row in rows if row.line == chosen), None)) is None:
        raise UserError(
            say("Line {line} has no column names. Choose another header row.", line=str(chosen))
        )
    elif is_comment(names):
        names = commented_names(first_rows, names) or names
    return _no_header(first_rows, options) if names is None else _header_at(names, rows, options)


def _no_header(first_rows: FirstRows, options: ReadOptions) -> Header:
    rows = first_rows.rows
    starts = (
        row for row in rows if _starts_data(first_rows, row) or row.line in options.keep_lines
    )
    first = next(starts, rows[0])
    message = say(
        "No header was found, so the columns are numbered. If one is there, choose its row."
    )
    notes = (
        *_skipped_above(rows, first),
        noted(message, header_on(first.line), None, [first.line]),
    )
    return Header(NO_HEADER, ("",) * first_rows.width, first.line, first_rows.value_columns, notes)


def header_on(line: int) -> Offer:
    return offer(say("Take line {line} as the header", line=str(line)), header_row=line)


def as_data(lines: Collection[int]) -> Offer:
    label = say_count("Read {count} line as data", "Read {count} lines as data", len(lines))
    return offer(label, keep_lines=tuple(lines))


def _starts_data(first_rows: FirstRows, row: Record) -> bool:
    return first_rows.is_data(row) or not first_rows.count_words(row.cells)


def _has_any(row: Record, known_names: Collection[str]) -> bool:
    return bool(known_names) and any(fold(cell) in known_names for cell in row.cells)


def _numbered_names(first_rows: FirstRows) -> Record | None:
    """Years that repeat under groups, where the groups are too sparse to pass for names."""
    rows = first_rows.rows
    at = next((at for at, row in enumerate(rows[:-1]) if first_rows.is_data(row)), None)
    if at is None:
        return None
    above = next(iter(groups_above(rows[at], rows)), None)
    data = FirstRows(rows[at + 1 :])
    return rows[at] if is_heading(rows[at], above, data) else None


def _header_at(names: Record, rows: list[Record], options: ReadOptions) -> Header:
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
    notes: list[Message] = [*(_skipped_above(rows, used[0]) if found else ())]
    notes += [_units_note(row) for row in worded if row not in used]
    if len(used) > 1:
        notes.append(_joined_note(names, used))
    elif found and first_rows.count_values(first_rows.over_values(names)):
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


def _without_remarks(rows: list[Record], width: int) -> list[Record]:
    """Where the rows that fit end in a value, words past it are a remark."""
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
    names: Record, first_rows: FirstRows, options: ReadOptions
) -> tuple[list[Record], list[Record]]:
    """Those between the names and the data, and the ones among them that hold years or the like."""
    rows, lower, numbered = first_rows.rows, list[Record](), list[Record]()
    for at, row in enumerate(rows[: min(MOST_ROWS, len(rows) - 1)]):
        if row.line in options.keep_lines:
            break
        if not (is_rule(row) or _is_subheading(first_rows, row)):
            above = next((each for each in lower[::-1] if not is_rule(each)), names)
            data = FirstRows(rows[at + 1 : at + 1 + STUDIED_ROWS])
            if not is_heading(row, above, data):
                break
            numbered += [row] if has_numbered_names(row, data) else []
        lower.append(row)
    return lower, numbered


def _is_subheading(first_rows: FirstRows, row: Record) -> bool:
    """Words over the columns of values, and no gap marked as data would mark it."""
    cells = first_rows.over_values(row)
    if first_rows.count_values(row.cells) or is_comment(row) or not first_rows.count_words(cells):
        return False
    no_gaps = all(form_of(cell) is not Sign.MISSING for cell in cells)
    no_labels = len(cells) == len(filled_cells(row)) and first_rows.width > 1
    return is_units(row) or (no_gaps and (len(cells) > 1 or no_labels))


def _units_note(row: Record) -> Note:
    message = say(
        "Line {line} has units or labels, not values, and was skipped.", line=str(row.line)
    )
    return noted(message, as_data([row.line]), None, [row.line])


def _joined_note(names: Record, used: list[Record]) -> Note:
    lines = tuple(row.line for row in used)
    message = say(
        "The header has several rows, so the names were joined from lines {lines}.", lines=lines
    )
    other = as_data(lines[-1:]) if lines[-1] > names.line else header_on(names.line)
    return noted(message, other, None, lines)


def _row_names_note(names: Record, first_rows: FirstRows) -> Message:
    """R writes no title over its row names. Any other surplus of cells would shift the columns."""
    labels = [row.cells[0] for row in first_rows.typical]
    counted = labels[0] in ("0", "1") and all(label.isdecimal() for label in labels)
    distinct = len(set(labels)) == len(labels) and (counted or not first_rows.count_values(labels))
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
    """Only a line with a cell for each column could be the header instead."""
    above = [row for row in rows if row.line < start.line]
    note = say_count(
        "Skipped {count} line above the table, which starts on line {line}.",
        "Skipped {count} lines above the table, which starts on line {line}.",
        len(above),
        line=str(start.line),
    )
    wide = [row.line for row in above if 0 <= extent(row) - extent(start) <= 1]
    other = header_on(wide[-1]) if wide else None
    return [noted(note, other, None, [row.line for row in above[:KEPT_LINES]])] if above else []
