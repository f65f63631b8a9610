"""What a file of any format gives the reader: lines of text, and the types that it stores."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from explorer.messages import Message, UserError, say
from explorer.progress import Progress
from explorer.tables.io.text import DecodedText, open_text
from explorer.tables.io.transcript import SEPARATOR, Stored
from explorer.tables.note import Offer, noted, offer
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import find_name

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat")

_EXAMPLE_CHARS = 15  # on each side of the accent
_ACCENT = re.compile(r"[^\x00-\x7f]")
_BREAK = re.compile(r'[\s,;|"]')


@dataclass(frozen=True, eq=False)
class FileContents:
    text: DecodedText
    separator: str | None = None  # None where it has to be found
    encoding: str | None = None  # None where there is none to choose
    sheet: str | None = None  # of a workbook, or the file in an archive
    sheets: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
    stored: Stored | None = None  # None for plain text


def contents_of(name: str, content: bytes, stored: Stored) -> FileContents:
    return FileContents(DecodedText(Source(name, None, content), "utf-8"), SEPARATOR, stored=stored)


def offer_next_sheet(sheet: str, sheets: Sequence[str]) -> Offer:
    following = sheets[(sheets.index(sheet) + 1) % len(sheets)]
    return offer(say("Read “{sheet}”", sheet=following), sheet=following)


def find_sheet(names: Sequence[str], wanted: str) -> int:
    """The index of a sheet, by name or else by position from 1."""
    positions = [str(number) for number in range(1, len(names) + 1)]
    at = find_name(names, wanted)
    if at is None and wanted.strip() not in positions:
        raise UserError(
            say(
                "There is no sheet “{name}”. The sheets are: {names}.",
                name=wanted,
                names=tuple(names),
            )
        )
    return positions.index(wanted.strip()) if at is None else at


@dataclass(frozen=True)
class Packed:
    """A file out of an archive, which is opened in its turn."""

    source: Source
    among: tuple[str, ...] = ()  # the archive's tables, where it has several


@dataclass(frozen=True)
class TableFormat:
    """A file is known by what it holds. Its suffixes only serve the file dialogs."""

    suffixes: tuple[str, ...]
    matches: Callable[[Source, bytes], bool]  # given its first bytes
    open: Callable[[Source, ReadOptions, Progress], FileContents | Packed]


def starting(pattern: bytes) -> Callable[[Source, bytes], bool]:
    """A format's `matches`, where a pattern tells its first bytes."""
    return lambda source, start: re.match(pattern, start) is not None


def open_plain(
    source: Source, options: ReadOptions, progress: Progress, *, whole: bool = True
) -> FileContents:
    text = open_text(source, options.encoding, progress, whole=whole)
    sure = options.encoding or text.encoding.startswith("utf-8")
    notes = () if sure else _encoding_notes(text, progress)
    return FileContents(text, encoding=text.encoding, notes=notes)


def _encoding_notes(text: DecodedText, progress: Progress) -> tuple[Message, ...]:
    """A note on the encoding, with the first word by which to judge it."""
    line = 1
    for piece, _ in text.pieces():
        progress(1.0)
        if not piece.isascii() and (accent := _ACCENT.search(piece)):
            at = accent.start()
            before = _BREAK.split(piece[max(at - _EXAMPLE_CHARS, 0) : at])[-1]
            after = _BREAK.split(piece[at + 1 : at + _EXAMPLE_CHARS])[0]
            note = say(
                "The file is not UTF-8. It was read as {encoding}, which gives “{example}”. "
                "If that looks wrong, choose another encoding (--encoding).",
                encoding=text.encoding,
                example=before + accent[0] + after,
            )
            return (noted(note, None, None, [line + piece.count("\n", 0, at)]),)
        line += piece.count("\n")
    return ()
