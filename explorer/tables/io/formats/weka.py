"""Weka's ARFF, through liac-arff."""

import re
from collections.abc import Iterator
from dataclasses import replace

import arff

from explorer.messages import UserError, say
from explorer.progress import Progress, stage
from explorer.tables.io.contents import FileContents, TableFormat, contents_of, open_plain
from explorer.tables.io.text import DecodedText
from explorer.tables.io.transcript import Transcript
from explorer.tables.note import noted
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_PIECE_CHARS = 1 << 16
_RELATION = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_DECLARATION = re.compile(r"\s*(@relation|@attribute)\s+", re.IGNORECASE)
_UNLISTED = re.compile(r"""('[^']*'|"[^"]*"|\S+)\s+(numeric|real|integer|date)\b""", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def _open(source: Source, options: ReadOptions, progress: Progress) -> FileContents:
    plain = open_plain(source, options, stage(progress, 0, 0.1))
    lines = _Lines(plain.text, stage(progress, 0.1, 1))
    try:
        relation = arff.load(lines, return_type=arff.DENSE_GEN)
        names, kinds = zip(*relation["attributes"], strict=True)
        numeric = [at in lines.numeric for at in range(len(names))]
        transcript = Transcript(source.name, len(names))
        transcript.add(names)
        for row in relation["data"]:
            transcript.add([_cell(*each) for each in zip(row, numeric, strict=True)])
    except UserError:
        raise
    except (arff.ArffException, ValueError) as error:
        raise UserError(
            say(
                "Line {line} of {name} is not valid ARFF. Check it against the @attribute lines.",
                line=str(lines.number),
                name=source.name,
            )
        ) from error
    # Their lines are those of the ARFF, which the table's rows are not.
    notes = tuple(noted(note, None) for note in plain.notes)
    nominal = (at for at, kind in enumerate(kinds) if isinstance(kind, list))
    contents = contents_of(source.name, transcript.finish(), nominal)
    return replace(contents, encoding=plain.encoding, notes=notes)


def _cell(text: str | None, numeric: bool) -> object:
    return float(text) if numeric and text and _NUMBER.fullmatch(text) else text


class _Lines:
    """Declares numbers and dates as strings: liac-arff refuses dates and truncates integers."""

    def __init__(self, text: DecodedText, progress: Progress) -> None:
        self._text, self._progress = text, progress
        self.number = 0
        self.numeric: set[int] = set()
        self._attributes = 0

    def __iter__(self) -> Iterator[str]:
        for piece, share in self._text.pieces(_PIECE_CHARS, _PIECE_CHARS):
            self._progress(share)
            for line in piece.split("\n")[:-1]:
                self.number += 1
                found = _DECLARATION.match(line)
                yield self._declared(found[1].lower(), line[found.end() :]) if found else line

    def _declared(self, keyword: str, rest: str) -> str:
        if keyword == "@relation":
            return "@relation table"
        if found := _UNLISTED.match(rest):
            rest = f"{found[1]} string"
            if found[2].lower() != "date":
                self.numeric.add(self._attributes)
        self._attributes += 1
        return f"{keyword} {rest}"


def _matches(source: Source, start: bytes) -> bool:
    return _RELATION.match(start) is not None


ARFF = TableFormat((".arff",), _matches, _open)
