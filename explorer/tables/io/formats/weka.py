"""Weka's ARFF, through liac-arff."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from explorer.messages import UserError, say
from explorer.progress import Progress, stage
from explorer.tables.io.contents import FileContents, TableFormat, contents_of, open_plain, starting
from explorer.tables.io.transcript import Transcript
from explorer.tables.note import noted
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_RELATION = rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s"
_DECLARATION = re.compile(r"\s*(@relation|@attribute)\s+", re.IGNORECASE)
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*" """.strip()
_UNLISTED = re.compile(rf"({_QUOTED}|\S+)\s+(numeric|real|integer|date)\b(.*)", re.IGNORECASE)
_COMMENT = re.compile(rf"({_QUOTED})|(?<![^\s,}}'\"])%.*|(?<=\d)%\s*\w.*")
_BETWEEN = re.compile(rf"({_QUOTED}|\{{.*\}})|\s*,\s*|\s+")  # Weka splits at blanks too
_JAVA_FIELD = re.compile(r"'([^']*)'|([a-zA-Z])\2*")
_FIELDS = {"yy": "y", "MMM": "b", "MMMM": "B", "EEEE": "A"} | dict(
    zip("yMdHhmsSaEDZXz", "YmdHIMSfpajzzZ", strict=True)
)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def _open(source: Source, options: ReadOptions, progress: Progress) -> FileContents:
    import arff

    plain = open_plain(source, options, stage(progress, 0, 0.1))
    lines = _TidyLines(plain.text.lines(stage(progress, 0.1, 1)))
    try:
        relation = arff.load(lines, return_type=arff.DENSE_GEN)
        names, kinds = zip(*relation["attributes"], strict=True)
        transcript = Transcript(source.name, len(names))
        transcript.add(names)
        for row in relation["data"]:
            transcript.add([_cell(*each) for each in zip(row, lines.types, strict=True)])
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
    nominal = [at for at, kind in enumerate(kinds) if isinstance(kind, list)]
    contents = contents_of(source.name, *transcript.finish(labels=nominal, headed=True))
    return replace(contents, encoding=plain.encoding, notes=notes)


def _cell(text: str | None, declared: str) -> object:
    """A cell under its attribute's type: "numeric", a format for `strptime`, or ""."""
    if text and declared == "numeric":
        return float(text) if _NUMBER.fullmatch(text) else text
    if text and declared:
        with suppress(ValueError):
            return datetime.strptime(text, declared)
    return text


def _date_format(java: str) -> str:
    """Java's pattern in Python's letters, or "" for one with no year."""

    def field(found: re.Match[str]) -> str:
        return "%" + _FIELDS.get(found[0], _FIELDS.get(found[2], "!")) if found[2] else found[1]

    java = java[1:-1].replace("\\", "") if java.startswith(("'", '"')) else java
    return _JAVA_FIELD.sub(field, java) if "y" in java else ""


class _TidyLines:
    """The lines, tidied for liac-arff, which refuses dates and truncates integers."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.number = 0
        self.types: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            self.number += 1
            line = (_COMMENT.sub(r"\1", line) if "%" in line else line).strip()
            if found := _DECLARATION.match(line):
                yield self._declared(found[1].lower(), line[found.end() :])
            elif " " in line or "\t" in line:
                yield _BETWEEN.sub(lambda gap: gap[1] or ",", line)
            else:
                yield line

    def _declared(self, keyword: str, rest: str) -> str:
        if keyword == "@relation":
            return "@relation table"
        if not (found := _UNLISTED.match(rest)):
            self.types.append("")
            return f"{keyword} {rest}"
        is_date = found[2].lower() == "date"
        self.types.append(_date_format(found[3].strip()) if is_date else "numeric")
        return f"{keyword} {found[1]} string"


ARFF = TableFormat((".arff",), starting(_RELATION), _open)
