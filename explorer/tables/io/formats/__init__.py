"""Opens a file of any format. A new one is a small file here, and an entry in `FORMATS`."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from explorer.messages import UserError, say
from explorer.progress import Progress, stage
from explorer.tables.io.contents import (
    TEXT_SUFFIXES,
    FileContents,
    Packed,
    TableFormat,
    offer_next_sheet,
    open_plain,
)
from explorer.tables.io.formats.archives import GZIP, ZIP
from explorer.tables.io.formats.frames import JSON, PARQUET, SPSS, STATA
from explorer.tables.io.formats.html import HTML
from explorer.tables.io.formats.weka import ARFF
from explorer.tables.io.formats.workbook import WORKBOOK
from explorer.tables.note import noted
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

# The first that matches; a workbook is a zip too.
FORMATS = (WORKBOOK, STATA, SPSS, PARQUET, ARFF, JSON, HTML, ZIP, GZIP)
SUFFIXES = (*TEXT_SUFFIXES, *(suffix for each in FORMATS for suffix in each.suffixes))

_START_BYTES = 1 << 16
_DEEPEST = 2  # archives within one another

# Each change to how a file is read opens it again, and converting it is the slow part.
_latest: WeakKeyDictionary[Source, tuple[object, FileContents]] = WeakKeyDictionary()


def format_of(source: Source) -> TableFormat | None:
    """The format that a file's first bytes show, or None for plain text."""
    with source.open() as file:
        start = file.read(_START_BYTES)
    return next((each for each in FORMATS if each.matches(source, start)), None)


def open_contents(
    source: Source, options: ReadOptions, progress: Progress, *, whole: bool = True
) -> FileContents:
    """A file's text and stored types. Unless `whole`, only its start has to be right."""
    if format_of(source) is None:
        return open_plain(source, options, progress, whole=whole)
    asked = source.stamp(), options.encoding, options.sheet
    known, contents = _latest.get(source, (None, None))
    if contents is None or known != asked:
        contents = _open(source, options, progress, _DEEPEST)
        _latest[source] = asked, contents
    return contents


def _open(source: Source, options: ReadOptions, progress: Progress, depth: int) -> FileContents:
    if (found := format_of(source)) is None:
        return open_plain(source, options, progress)
    opened = found.open(source, options, stage(progress, 0, 0.8))
    if not isinstance(opened, Packed):
        return opened
    if not depth:
        raise UserError(say("{name} is packed several times. Unpack it first.", name=source.name))
    inner = replace(options, sheet=None) if opened.among else options
    contents = _open(opened.source, inner, stage(progress, 0.8, 1), depth - 1)
    if not opened.among:
        return contents
    name = opened.source.name
    note = say(
        "Read “{file}”. The archive also has: {others}. To read another, choose it as the sheet.",
        file=name,
        others=tuple(other for other in opened.among if other != name),
    )
    other = offer_next_sheet(name, opened.among)
    notes = contents.notes if options.sheet else (noted(note, other), *contents.notes)
    return replace(contents, sheet=name, sheets=opened.among, notes=notes)
