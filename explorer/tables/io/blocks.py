"""The rows below the header, in blocks that pandas can parse without losing or shifting a cell."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.arrays import Flags, Ints
from explorer.tables import limits
from explorer.tables.io.records import SplitRow, is_aligned, split_records
from explorer.tables.io.text import DecodedText
from explorer.tables.options import ALIGNED_SPACES, DecimalMark

FIRST_CHARS = 1 << 16  # the first block is read as text, to learn each column's form
FIRST_CHARS_PER_COLUMN = 1 << 7
# Work on one column of a block holds the GIL, so a block has about as many rows at any width.
CHARS_PER_COLUMN = 1 << 19
BLOCK_CHARS = 6 << 20
WIDE = 100  # columns
TAIL_CHARS = 1 << 14  # the last block is at least this long, so that it holds the whole footer

_QUOTE, _SPACE, _LINE_FEED = b'" \n'
_BYTE = 255
_USUAL_GAPS = ("", "NA", "N/A", "NaN", "nan", "null", "NULL", "?", "#N/A")


@dataclass(eq=False)
class Block:
    """Rows of exactly `width` cells."""

    data: bytes
    separator: str
    width: int
    lines: Ints
    records: list[SplitRow] | None = None  # as they were, where they had to be squared up
    share: float = 0.0  # of the file, up to its end
    last: bool = False
    undecodable_line: int | None = None
    mark: DecimalMark = "."  # under which `columns` were parsed
    columns: dict[int, NDArray[Any]] = field(default_factory=dict)

    def parse(
        self, numeric: Collection[int], mark: DecimalMark, whole: Collection[int] = ()
    ) -> "Block":
        """Fill `columns`: floats for those of `numeric` that are clean, and text for the rest.

        In the columns that have been `whole` so far, a mark is not clean: 2.345 may be thousands.
        """
        self.mark = mark
        text = [at for at in range(self.width) if at not in numeric]
        self.columns = self._read(
            dtype=(dict.fromkeys(text, object) or None) if numeric else object,
            decimal=mark,
            na_filter=bool(numeric),
            na_values=dict.fromkeys(numeric, _USUAL_GAPS) if text else _USUAL_GAPS,
        )
        unclean = [at for at in numeric if not _is_clean(self.columns[at], at in whole)]
        if unclean:
            self.columns |= self._read(usecols=unclean, dtype=object, na_filter=False)
        return self

    def _read(self, **how: Any) -> dict[int, NDArray[Any]]:
        frame = pd.read_csv(
            io.BytesIO(self.data),
            sep=self.separator,
            header=None,
            names=range(self.width),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=_SPACE in self.data,  # it slows the parser by a fifth
            low_memory=False,
            engine="c",
            **how,
        )
        # Taking thousands of columns one by one costs more than copying them all.
        numbers = how["dtype"] is None and self.width > WIDE
        if numbers and (every := frame.to_numpy()).dtype == float:
            return dict(enumerate(every.T))
        return {at: frame[at].to_numpy() for at in how.get("usecols", range(self.width))}

    def blank(self, rows: list[int]) -> None:
        chosen = np.isin(np.arange(len(self.lines)), rows)
        for at, column in self.columns.items():
            self.columns[at] = np.where(chosen, "" if column.dtype == object else np.nan, column)

    def cells(self, row: int) -> list[str]:
        """One row as it was written, however many cells it had."""
        if self.records is not None:
            return self.records[row].cells
        return next(split_records([self._texts[row]], 0, self.separator)).cells

    @cached_property
    def _texts(self) -> list[str]:
        return self.data.decode().split("\n")


def _is_clean(column: NDArray[Any], whole: bool) -> bool:
    if column.dtype.kind != "f":
        return column.dtype.kind in "iu"
    return not np.isinf(column).any() and not (whole and (column % 1 > 0).any())


def read_blocks(
    text: DecodedText, separator: str, width: int, first_line: int, most_chars: int
) -> Iterator[Block]:
    line, unfinished = first_line, ""
    for piece, share, last in _pieces(text, width, first_line, most_chars):
        piece, unfinished = unfinished + piece, ""
        data = piece.encode(errors="replace")
        between = separator
        if separator == ALIGNED_SPACES and _QUOTE not in data:
            data, between = b"\n".join([b"\t".join(row.split()) for row in data.split(b"\n")]), "\t"
        if count := _count_square_rows(data, between, width):
            block = Block(data, between, width, np.arange(line, line + count))
        else:
            lines = piece.split("\n")[:-1]
            records = list(split_records(lines, line, separator, more_follows=not last))
            count = sum(record.span for record in records)
            unfinished = "".join(rest + "\n" for rest in lines[count:])
            block = _squared(records, width)
        if (at := piece.find("\ufffd")) >= 0:
            block.undecodable_line = line + piece.count("\n", 0, at)
        block.share, block.last = share, last
        line += count
        if count:
            yield block


def _pieces(
    text: DecodedText, width: int, first_line: int, most_chars: int
) -> Iterator[tuple[str, float, bool]]:
    """The text from `first_line` on, with the share read and whether the piece is the last."""
    skip, held, held_share = first_line - 1, "", 0.0
    first_size = FIRST_CHARS + width * FIRST_CHARS_PER_COLUMN
    for piece, share in text.pieces(min(width * CHARS_PER_COLUMN, most_chars), first_size):
        if skip:
            *above, piece = piece.split("\n", skip)
            skip -= len(above)
        if len(held) >= TAIL_CHARS and len(piece) >= TAIL_CHARS:
            yield held, held_share, False
            held = ""
        held, held_share = held + piece, share
    if held:
        yield held, 1.0, True


def _count_square_rows(data: bytes, separator: str, width: int) -> int:
    """The number of lines if each is one row of `width` cells, else 0. This is the fast path."""
    if is_aligned(separator) or not separator.isascii():
        return 0
    characters = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(characters == _LINE_FEED)
    starts = np.append(0, ends[:-1] + 1)
    if (ends == starts).any() or (ends - starts).max() > limits.MAX_CELL_CHARS:
        return 0
    between = characters == ord(separator)
    if _QUOTE in data:
        quotes = characters == _QUOTE
        quoted = np.logical_xor.accumulate(quotes)
        if quoted[ends].any() or not _wrap_cells(np.flatnonzero(quotes), characters, separator):
            return 0
        between &= ~quoted
    return len(ends) if _each_line_has(width - 1, between, starts, ends) else 0


def _each_line_has(count: int, marks: Flags, starts: Ints, ends: Ints) -> bool:
    if count > _BYTE:
        return all(np.count_nonzero(marks[a:b]) == count for a, b in zip(starts, ends, strict=True))
    # Sums in bytes are far quicker. One that has wrapped around would show in the total.
    sums = np.add.reduceat(marks.view(np.uint8), starts, dtype=np.uint8)
    return bool((sums == count).all() and np.count_nonzero(marks) == count * len(starts))


def _wrap_cells(quotes: Ints, characters: NDArray[np.uint8], separator: str) -> bool:
    """Whether no quote is in the middle of a cell, where pandas would take it literally."""
    edge = np.zeros(256, bool)
    edge[[ord(separator), _QUOTE, _LINE_FEED]] = True
    # Index -1 is the final line feed, which suits a quote at the very start.
    odd = quotes[0::2][~edge[characters[quotes[0::2] - 1]]]
    padded = (characters[odd - 1] == _SPACE) & (characters[odd - 2] == ord(separator))
    return bool(padded.all() and edge[characters[quotes[1::2] + 1]].all())


def _squared(records: Sequence[SplitRow], width: int) -> Block:
    padding = [""] * width
    rows = io.StringIO()
    csv.writer(rows, delimiter="\t", lineterminator="\n").writerows(
        cells if len(cells) == width else (cells + padding)[:width] for _, cells, _, _ in records
    )
    lines = np.array([record.line for record in records], np.int64)
    return Block(rows.getvalue().encode(errors="replace"), "\t", width, lines, list(records))
