"""A file's lines as they were written: all of a small file, and parts of a large one."""

import csv
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from explorer.progress import Progress, stage
from explorer.tables.io.contents import FileContents
from explorer.tables.io.formats import open_contents
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

PIECE_CHARS = 1 << 16
HELD_CHARS = 20_000_000  # from the start; past them, only the end and the lines asked for


@dataclass(frozen=True, eq=False)
class _Piece:
    first_line: int
    count: int
    text: str | None  # None for a stretch that is not held, which takes one row


class Excerpt:
    """The lines on show, as rows of a grid. Rows count from 0, and lines from 1."""

    def __init__(self, contents: FileContents, pieces: list[_Piece]) -> None:
        self.contents, self._pieces = contents, pieces
        self._starts = [0, *accumulate(1 if p.text is None else p.count for p in pieces)]
        self._lines = lru_cache(4)(lambda piece: piece.text.split("\n"))
        self.cells = lru_cache(100)(self._cells)
        self.row_count = self._starts[-1]
        self.has_cells = contents.stored is not None
        self.width = len(self.cells(0)) if self.has_cells and pieces else 1

    def line(self, row: int) -> int | None:
        """A row's line in the file, or None for a row that stands for many lines."""
        at = bisect_right(self._starts, row) - 1
        piece = self._pieces[at]
        return None if piece.text is None else piece.first_line + row - self._starts[at]

    def row(self, line: int) -> int | None:
        at = bisect_right(self._pieces, line, key=lambda piece: piece.first_line) - 1
        if at < 0 or line >= (piece := self._pieces[at]).first_line + piece.count:
            return None
        return self._starts[at] + (0 if piece.text is None else line - piece.first_line)

    def _cells(self, row: int) -> list[str]:
        """A row's cells. A line of a text file is one cell."""
        at = bisect_right(self._starts, row) - 1
        if self._pieces[at].text is None:
            return ["…"]
        text: str = self._lines(self._pieces[at])[row - self._starts[at]]
        if not self.has_cells:
            return [text]
        try:
            return next(csv.reader([text], delimiter="\t"))
        except csv.Error:  # a cell past the module's limit, which the reader refuses
            return text.split("\t")


def excerpt_of(
    source: Source, options: ReadOptions, lines: Iterable[int], progress: Progress, whole: bool
) -> Excerpt:
    contents = open_contents(source, options, stage(progress, 0, 0.3), whole=whole)
    wanted = sorted(lines)
    pieces: list[_Piece] = []
    tail: deque[_Piece] = deque(maxlen=2)
    line, size = 1, 0
    for text, share in contents.text.pieces(PIECE_CHARS):
        progress(0.3 + 0.7 * share)
        tail.append(piece := _Piece(line, text.count("\n"), text))
        if size < HELD_CHARS or _has_any(piece, wanted):
            _append(pieces, piece)
        elif not whole:
            break
        line, size = line + piece.count, size + len(text)
    for piece in tail:
        _append(pieces, piece)
    return Excerpt(contents, pieces)


def _has_any(piece: _Piece, lines: Sequence[int]) -> bool:
    at = bisect_left(lines, piece.first_line)
    return at < len(lines) and lines[at] < piece.first_line + piece.count


def _append(pieces: list[_Piece], piece: _Piece) -> None:
    following = pieces[-1].first_line + pieces[-1].count if pieces else 1
    if piece.first_line > following:
        pieces.append(_Piece(following, piece.first_line - following, None))
    if piece.first_line >= following:
        pieces.append(piece)
