"""A source opened as rows of cells: its text, its separator and its header."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from explorer.messages import Message, UserError, say
from explorer.progress import Progress
from explorer.tables import limits
from explorer.tables.io.blocks import Block, read_blocks
from explorer.tables.io.contents import FileContents
from explorer.tables.io.formats import open_contents
from explorer.tables.io.records import SplitRow, split_records
from explorer.tables.io.text import DecodedText, unwrap
from explorer.tables.layout.header import Header, find_header, no_names_on
from explorer.tables.layout.separator import (
    SEPARATORS,
    choose_separator,
    declared_separator,
    wrapped_separator,
)
from explorer.tables.note import noted, offer
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.spec import ReadSpec
from explorer.tables.table import fold

TOP_CHARS = 1 << 18
TOP_LINES = 30  # at least, however wide they are
TOP_ROWS = 300
TOP_CELLS = 5_000
EXAMPLE_CHARS = 40

_NOT_A_TABLE = re.compile(r'\s*(?:<(?:!doctype|\?xml)|%PDF-|\{\s*"[^"]*"\s*:)', re.I)


@dataclass(frozen=True)
class RawTable:
    """A file's cells, with its separator and header known and no type decided."""

    contents: FileContents
    separator: str
    header: Header
    notes: tuple[Message, ...] = ()

    @property
    def sheet(self) -> bool:
        """Whether it came as cells, and so has no separator of its own."""
        return self.contents.stored is not None

    @property
    def width(self) -> int:
        return len(self.header.titles)

    def blocks(self, most_chars: int) -> Iterator[Block]:
        text, first_line = self.contents.text, self.header.first_line
        return read_blocks(text, self.separator, self.width, first_line, most_chars)


def open_raw_table(
    source: Source, options: ReadOptions, progress: Progress, *, rows: int | None = None
) -> RawTable:
    """Find a file's separator and header. With `rows`, only its start has to be right."""
    _check_size(source)
    contents = open_contents(source, options, progress, whole=rows is None)
    separator = contents.separator or options.separator
    start = max(options.header_row or 1, 1)
    lines = _top_lines(contents.text, start, progress)
    if contents.stored is None and _NOT_A_TABLE.match("\n".join(lines[:5])):
        message = say(
            "{name} is a PDF, XML or a model file, not a table. "
            "Save or download the table as CSV, .xlsx or .ods.",
            name=source.name,
        )
        raise UserError(message)
    known = {fold(name) for name in options.kinds if not name.strip().isdecimal()}
    doubts: tuple[Message, ...] = ()
    if inner := wrapped_separator(lines, options.separator, cells=contents.stored is not None):
        contents, separator, lines = _unwrapped(contents), inner, [*map(unwrap, lines)]
        message = say("Each row was in one cell, and was split into columns.")
        whole = offer(say("Keep the rows whole"), separator="|" if inner == "\t" else "\t")
        doubts = () if options.separator else (noted(message, whole),)
    separator = choose_separator(lines, separator, known)
    if start == 1 and declared_separator(lines[0]):
        lines[0] = ""
    records = _top_records(lines, start, separator, progress)
    if contents.stored and contents.stored.headed and options.header_row is None:
        options = replace(options, header_row=1)
    header = find_header(records, options, known)
    if len(header.titles) == 1 and not options.decimal:
        doubts = _unsplit_notes(records)
    return RawTable(contents, separator, header, (*contents.notes, *header.notes, *doubts))


def reopen_raw_table(source: Source, spec: ReadSpec, progress: Progress) -> RawTable:
    """Open a file as its spec says, with no look at the rows."""
    _check_size(source)
    layout, options = spec.layout, spec.options
    options = replace(options, encoding=layout.encoding or options.encoding, sheet=layout.sheet)
    contents = open_contents(source, options, progress)
    contents = _unwrapped(contents) if spec.unwrapped else contents
    header = Header(layout.header_row, spec.names, spec.rows.first_line, lines=spec.rows.header)
    return RawTable(contents, spec.separator, header)


def _unwrapped(contents: FileContents) -> FileContents:
    return replace(contents, text=replace(contents.text, unwrapped=True), stored=None)


def _check_size(source: Source) -> None:
    if source.size() > limits.MAX_FILE_BYTES:
        name, most = source.name, limits.MAX_FILE_BYTES // 10**6
        raise UserError(say("{name} is over the limit of {limit} MB.", name=name, limit=most))


def _unsplit_notes(records: list[SplitRow]) -> tuple[Message, ...]:
    """A note where every line is one cell that holds a separator, as 1,5 does."""
    cells = [record.cells[0] for record in records[1:]]
    for mark in SEPARATORS:
        if sum(mark in cell for cell in cells) > 0.9 * len(cells):
            note = say(
                "Each line was read as one cell, such as “{example}”. If it holds several, "
                "choose the separator.",
                example=cells[-1][:EXAMPLE_CHARS],
            )
            return (note,)
    return ()


def _top_lines(text: DecodedText, start: int, progress: Progress) -> list[str]:
    lines: list[str] = []
    skip, size = start - 1, 0
    for piece, _ in text.pieces(TOP_CHARS):
        progress(1.0)
        more = piece.split("\n")[:-1]
        lines += more[skip:]
        skip, size = max(skip - len(more), 0), size + (len(piece) if lines else 0)
        if len(lines) >= TOP_LINES or size > limits.MAX_LINE_CHARS:
            break
    if start > 1 and not (lines and lines[0].strip()):
        raise no_names_on(start)
    return lines or [""]


def _top_records(
    lines: list[str], start: int, separator: str, progress: Progress
) -> list[SplitRow]:
    records: list[SplitRow] = []
    rows = cells = 0
    for record in split_records(lines, start, separator):
        if len(record.cells) > limits.MAX_COLUMNS:
            raise UserError(
                say(
                    "Line {line} has {count} columns, over the limit of {limit}.",
                    line=str(record.line),
                    count=len(record.cells),
                    limit=limits.MAX_COLUMNS,
                )
            )
        if not "".join(record.cells).strip():
            continue
        records.append(record)
        if not record.cells[0].startswith("#"):
            rows, cells = rows + 1, cells + len(record.cells)
        if rows >= TOP_ROWS or (rows >= TOP_LINES and cells >= TOP_CELLS):
            break
    progress(1.0)
    return records


def unique_names(titles: list[str]) -> list[str]:
    """Names for the columns. Made-up ones are never translated, since model files store them."""
    names = [" ".join(unicodedata.normalize("NFC", title).split()) for title in titles]
    names = [name or f"column {at}" for at, name in enumerate(names, 1)]
    taken, seen = set(names), set()
    numbers = {name: count(2) for name in taken}
    for at, name in enumerate(names):
        if name in seen:
            spare = (f"{name} ({number})" for number in numbers[name])
            names[at] = next(other for other in spare if other not in taken)
        seen.add(name)
    return names
