"""Lines split into cells, without letting a stray quote swallow the rows below it."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.messages import UserError, say
from explorer.tables import limits
from explorer.tables.options import ALIGNED_SPACES

# Aligned columns whose cells hold single spaces, such as "New York   8.3".
WIDE_SPACES = "  "

_ALIGNED_CELL = {
    ALIGNED_SPACES: re.compile(r'"([^"]*)"(?![^ \t])|([^ \t]+)'),
    WIDE_SPACES: re.compile(r'"([^"]*)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)'),
}


class SplitRow(NamedTuple):
    line: int
    cells: list[str]
    span: int = 1  # the lines that it covers
    broken: bool = False  # it has a quote that never closes


def is_aligned(separator: str) -> bool:
    return separator in _ALIGNED_CELL


def split_records(
    lines: list[str], first_line: int, separator: str, *, more_follows: bool = False
) -> Iterator[SplitRow]:
    """The rows of these lines. With `more_follows`, it stops before a quote that is still open."""
    index = 0
    while index < len(lines):
        line, number = lines[index], first_line + index
        record: SplitRow | None
        if is_aligned(separator):
            cells = [quoted or bare for quoted, bare in _ALIGNED_CELL[separator].findall(line)]
            record = SplitRow(number, cells)
        elif '"' in line:
            record = _quoted_record(lines, index, number, separator, more_follows)
        else:
            record = SplitRow(number, line.split(separator))
        if record is None:
            return
        if record.span > 1 or len(line) > limits.MAX_CELL_CHARS:
            _check_length(record)
        yield record
        index += record.span


def _quoted_record(
    lines: list[str], index: int, number: int, separator: str, more_follows: bool
) -> SplitRow | None:
    following = (lines[at] + "\n" for at in range(index, len(lines)))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    line = lines[index]
    try:
        cells = next(reader)
    except csv.Error:
        if more_follows and index + reader.line_num == len(lines) and line.count('"') % 2:
            return None
    else:
        covered = lines[index : index + reader.line_num]
        # Two stray quotes pair up as well, but then each line between them is a whole row.
        whole_rows = len(cells) > 1 and all(
            part.count(separator) == len(cells) - 1 for part in covered
        )
        if len(covered) == 1 or not whole_rows:
            return SplitRow(number, cells, len(covered))
    if line.count('"') % 2 == 0 and len(line) <= limits.MAX_CELL_CHARS:
        # Text after the closing quote, as padding leaves.
        return SplitRow(
            number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        )
    return SplitRow(number, [cell.strip(' "') for cell in line.split(separator)], broken=True)


def _check_length(record: SplitRow) -> None:
    if max(map(len, record.cells), default=0) > limits.MAX_CELL_CHARS:
        raise UserError(
            say(
                "Line {line} has a cell over the limit of {limit} characters. "
                "Check the separator and the quotes.",
                line=str(record.line),
                limit=limits.MAX_CELL_CHARS,
            )
        )
