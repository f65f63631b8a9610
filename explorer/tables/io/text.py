"""A source's bytes as text, a piece at a time, with every line ending in a line feed."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

import chardet

from explorer.messages import UserError, say
from explorer.progress import Progress, unwatched
from explorer.tables import limits
from explorer.tables.source import Source

# A longer list makes chardet misread Western files. Users of other code pages choose theirs.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
SAMPLE_BYTES = 1 << 20
PIECE_CHARS = 1 << 16
# Exports write ="012", or that in quotes, to keep a spreadsheet from changing the cell.
_TEXT_FORMULA = re.compile(r'(?<![^,;\t| \n])(?:=("[^"\n]*")|"="("[^"\n]*")"")(?![^,;\t|\n])')
_WRAPPED = re.compile(r'^(?:"((?:[^"\n]|"")*+)"[,;\t]*|([^"\n\t]*)\t+)$', re.MULTILINE)


@dataclass(frozen=True)
class DecodedText:
    source: Source
    encoding: str
    unwrapped: bool = False  # each line is one cell, which holds a whole row

    def pieces(self, size: int = PIECE_CHARS, first_size: int = 0) -> Iterator[tuple[str, float]]:
        """Whole lines of about that many characters, with the share of the file read so far."""
        total = max(self.source.size(), 1)
        with io.TextIOWrapper(self.source.open(), self.encoding, errors="replace") as file:
            wanted = first_size or size
            while piece := self._read(file, wanted):
                yield piece, min(file.buffer.tell() / total, 1.0)
                wanted = size

    def lines(self, progress: Progress) -> Iterator[str]:
        for piece, share in self.pieces():
            progress(share)
            yield from piece.split("\n")[:-1]

    def _read(self, file: io.TextIOWrapper, size: int) -> str:
        try:
            start, rest = file.read(size), file.readline(limits.MAX_LINE_CHARS)
        except UnicodeError as error:
            raise UserError(
                say(
                    "{name} is not {encoding} text. Choose another encoding.",
                    name=self.source.name,
                    encoding=self.encoding,
                )
            ) from error
        if len(rest) >= limits.MAX_LINE_CHARS:
            raise UserError(
                say("A line is over the limit of {limit} characters.", limit=limits.MAX_LINE_CHARS)
            )
        # Byte-order marks stay where files were joined; NUL and Ctrl+Z pad old exports.
        piece = start + rest
        for padding in "\ufeff\0\x1a":
            if padding in piece:  # far quicker than a `replace` that finds nothing
                piece = piece.replace(padding, "")
        if "=" in piece and '="' in piece:  # one character is far quicker to find
            piece = _TEXT_FORMULA.sub(r"\1\2", piece)
        if self.unwrapped:
            piece = unwrap(piece)
        return piece + "\n" if start and not piece.endswith("\n") else piece


def unwrap(lines: str) -> str:
    """The lines as they were before a spreadsheet saved each as one cell."""
    return _WRAPPED.sub(lambda line: (line[1] or line[2] or "").replace('""', '"'), lines)


def open_text(
    source: Source, encoding: str | None, progress: Progress, *, whole: bool
) -> DecodedText:
    if encoding is None:
        sample = source.content or _sample(source, progress, whole)
        found = chardet.detect(sample, include_encodings=ENCODINGS, max_bytes=len(sample) + 1)
        encoding = "utf-8" if found["encoding"] == "ascii" else found["encoding"]
    if encoding is None:
        raise UserError(
            say(
                "{name} holds binary data, not a table. Save it as CSV, .xlsx or .ods, "
                "or choose its encoding if it is text.",
                name=source.name,
            )
        )
    try:
        "".encode(encoding)  # unlike `lookup`, this refuses codecs that are not for text
        return DecodedText(source, codecs.lookup(encoding).name)
    except (LookupError, ValueError) as error:
        raise UserError(say("There is no encoding “{name}”.", name=encoding)) from error


def decoded(content: bytes, name: str, encoding: str | None) -> str:
    text = open_text(Source(name, None, content), encoding, unwatched, whole=True)
    return content.decode(text.encoding, "replace").removeprefix("\ufeff")


def _sample(source: Source, progress: Progress, whole: bool) -> bytes:
    """A large file without its later ASCII stretches, which say nothing about the encoding."""
    total = max(source.size(), 1)
    with source.open() as file:
        kept = [file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES)]
        while whole and len(kept) < 4 and (part := file.read(SAMPLE_BYTES)):
            part += file.readline(SAMPLE_BYTES)
            if not part.isascii():
                kept.append(part)
            progress(min(file.tell() / total, 1.0))
    return b"".join(kept)
