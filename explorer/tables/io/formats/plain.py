"""Delimited or aligned text."""

import re

from explorer.messages import Message, say
from explorer.progress import Progress
from explorer.tables.io.contents import Contents
from explorer.tables.io.text import Text, open_text
from explorer.tables.note import noted
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat")

_PIECE_CHARS = 1 << 20
_EXAMPLE_CHARS = 15  # on each side of the accent
_ACCENT = re.compile(r"[^\x00-\x7f]")
_BREAK = re.compile(r'[\s,;|"]')


def open_plain(
    source: Source, options: ReadOptions, progress: Progress, *, whole: bool = True
) -> Contents:
    text = open_text(source, options.encoding, progress, whole=whole)
    sure = options.encoding or text.encoding.startswith("utf-8")
    notes = () if sure else _encoding_notes(text, progress)
    return Contents(text, encoding=text.encoding, notes=notes)


def _encoding_notes(text: Text, progress: Progress) -> tuple[Message, ...]:
    """With the first word that depends on the encoding, by which to judge it."""
    line = 1
    for piece, _ in text.pieces(_PIECE_CHARS, _PIECE_CHARS):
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
