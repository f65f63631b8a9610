"""Marks that the lines around a table define as zero, as statistical offices' tables do."""

import re
from collections import deque
from collections.abc import Iterator

from explorer.progress import Progress
from explorer.tables.io.text import DecodedText

NEAR_LINES = 200  # after the table, and at the end of the file
DASHES = "-–—−"

_MARK = rf"[{DASHES}]{{1,3}}|\.{{1,3}}|[*xz]"
_MEANS = r"(?:=|means?|indicates?|denotes?|represents?|stands? for|significa|indica|representa)"
_ZERO = (
    r"(?:(?:dado|valor|numérico|igual|a|an?|quantity|magnitude|value|absolute|true|exactly) )*"
    r"(?:zero|cero|zéro|nil|none|nulo|néant|nichts vorhanden|(?<== )0|(?<==)0)"
    r"(?=\s*(?:$|[,;(\"\t]|\.(?!\d))| (?:absolut|or |ou |o |oder |não|not |value))"
)
_DEFINITION = re.compile(
    rf"""(?:(?:^[#"\s]*|[^\W\d][:;,] +)(?P<first>{_MARK})"?[\s;,:|]
    |["“'‘(\[](?P<quoted>{_MARK})["”'’)\]]
    |(?<![\w.{DASHES[::-1]}])(?P<bare>{_MARK})(?=\s*{_MEANS}))""".replace("\n    ", "")
    + rf"[\s;,:|\"]*{_MEANS}?\s*{_ZERO}",
    re.IGNORECASE,
)
_DASH_BY_NAME = re.compile(r"\b(?:dash(?:es)?|hyphens?|traços?)\b(?! *[^\w ])", re.IGNORECASE)


def zero_mark_in(line: str) -> str | None:
    line = line[:500]
    found = _DEFINITION.search(_DASH_BY_NAME.sub(" '-' ", line))
    return found and (found["first"] or found["quoted"] or found["bare"])


def zero_marks(
    text: DecodedText, first_line: int, last_line: int, progress: Progress
) -> dict[str, int]:
    """The marks that lines outside the table define as zero, each with its line."""
    marks: dict[str, int] = {}
    for number, line in _around(text, first_line, last_line, progress):
        if mark := zero_mark_in(line):
            marks.setdefault(mark, number)
    return marks


def _around(
    text: DecodedText, first_line: int, last_line: int, progress: Progress
) -> Iterator[tuple[int, str]]:
    start, last = 1, deque[tuple[int, str]](maxlen=NEAR_LINES)
    for piece, share in text.pieces():
        progress(share)
        end = start + piece.count("\n")
        if start < first_line or end > last_line:
            for number, line in enumerate(piece.split("\n")[:-1], start):
                if (
                    first_line - NEAR_LINES <= number < first_line
                    or last_line < number <= last_line + NEAR_LINES
                ):
                    yield number, line
                elif number > last_line:
                    last.append((number, line))
        start = end
    yield from last
