"""One pass over the rows: parse each block, keep its data rows and gather every column."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.progress import Progress
from explorer.tables import limits
from explorer.tables.io import blocks
from explorer.tables.io.blocks import WIDE, Block
from explorer.tables.layout.raw_table import RawTable
from explorer.tables.layout.row_filter import ListedRows, RowFilter
from explorer.tables.options import ColumnSpec, DecimalMark, Kind, ReadOptions
from explorer.tables.values.census import Census, DistinctCells, Vocabulary
from explorer.tables.values.column_spec import (
    ColumnChoices,
    Conventions,
    find_conventions,
    make_spec,
)
from explorer.tables.values.gatherer import Gatherer, GrowingArray

PARSERS = min(os.cpu_count() or 1, 4)  # pandas parses without the GIL
WAIT_SECONDS = 0.05
PLAINLY_TEXT = 10_000  # distinct words after which a column's further cells are not studied


class Scan:
    """One pass over the rows. Unless specs are given, the first block sets them."""

    def __init__(
        self,
        raw_table: RawTable,
        options: ReadOptions,
        rows: RowFilter | ListedRows,
        asked: Sequence[ColumnChoices],
        zero: Sequence[str],
        specs: Sequence[ColumnSpec] = (),
    ) -> None:
        self.raw_table, self.options, self.rows = raw_table, options, rows
        self.asked, self.zero, self.specs = list(asked), tuple(zero), list(specs)
        self._stored = stored = raw_table.contents.stored
        fractions = {*stored.fractions} if stored else ()
        self.census = [Census(fractions=at in fractions) for at in range(raw_table.width)]
        self.gatherers: list[Gatherer] = []
        self.lines = GrowingArray(np.int64)
        self._vocabulary = Vocabulary(_folded(options.missing), _folded(zero), options.exact_text)
        self._done = 0.0
        self._habits: Conventions | None = None  # of the blocks so far

    def conventions(self) -> Conventions:
        separator = None if self.raw_table.sheet else self.raw_table.separator
        return find_conventions(self.census, separator, self.options)

    def choices(self) -> list[ColumnChoices]:
        """What was asked of each column. One that its file declares as categories is text."""
        labels = {*self._stored.labels} if self._stored else ()
        return [
            replace(each, kind=each.kind or Kind.TEXT) if at in labels else each
            for at, each in enumerate(self.asked)
        ]

    def decide(self) -> list[ColumnSpec]:
        file, columns = self.conventions(), zip(self.census, self.choices(), strict=True)
        return [make_spec(census, asked, file, self.options) for census, asked in columns]

    def run(self, progress: Progress, rows: int | None = None) -> Self:
        def tick() -> None:
            progress(self._done)

        pool = ThreadPoolExecutor(PARSERS, "parser")
        try:
            for block in self._parsed(pool, tick, ahead=0 if rows else PARSERS + 1):
                self._add(block, tick, rows)
                self._done = block.share
                if self.rows.ended or self.lines.size == rows:
                    break
        finally:
            pool.shutdown(cancel_futures=True)
        if not self.lines.size:
            message = say(
                "{name} has no rows of data below its header. Check the header row and separator.",
                name=self.raw_table.contents.text.source.name,
            )
            raise UserError(message)
        return self

    def _parsed(
        self, pool: ThreadPoolExecutor, tick: Callable[[], None], ahead: int
    ) -> Iterator[Block]:
        waiting: deque[Future[Block]] = deque()
        # Each column of each block has a fixed cost, which long rows would multiply.
        size = blocks.BLOCK_CHARS * (3 if self.raw_table.width > 5 * WIDE else 1)
        for block in self.raw_table.blocks(size):
            tick()
            try:
                waiting.append(pool.submit(self._parser(block)))
            except RuntimeError as error:  # no room for a thread's stack
                raise MemoryError from error
            while len(waiting) > (ahead if self.gatherers else 0):
                yield _result_of(waiting.popleft(), tick)
        while waiting:
            yield _result_of(waiting.popleft(), tick)

    def _parser(self, block: Block) -> Callable[[], Block]:
        """The work of parsing a block. A column is parsed as numbers if that loses no evidence."""
        # A parsed NA or -9 no longer shows that it stood for zero.
        if any(zero != "-" and zero.encode() in block.data for zero in self.zero):
            return partial(block.parse, (), ".")
        if not self.gatherers:
            return partial(block.parse, self._likely_numbers(), ".")
        if not (self._habits and self._habits.mark_is_sure):
            self._habits = self.conventions()
        file, stored = self._habits, self._stored
        mark: DecimalMark = "." if stored else file.mark
        # Nor does a parsed 1.234 show that it was ambiguous.
        if not (stored or file.mark_is_sure or mark.encode() not in block.data):
            return partial(block.parse, (), ".")
        plain = {
            at
            for at, (spec, census) in enumerate(zip(self.specs, self.census, strict=True))
            if spec.kind is Kind.NUMBER
            and (not stored.typed_among(at, block.lines).any() if stored else spec.mark == mark)
            and spec.clock is None
            and (not census.decorated or census.decorated <= census.numbers / 1000)
        }
        whole = {at for at in plain if self.census[at].hundreds and not self.census[at].mark}
        return partial(block.parse, plain, mark, () if stored else whole)

    def _likely_numbers(self) -> set[int]:
        """The columns of the first block to parse as numbers: none, unless it is wide."""
        raw_table, options = self.raw_table, self.options
        usual = options.decimal is None and options.usual_decimal != "," and not self.specs
        if raw_table.width < WIDE or raw_table.separator != "," or not usual:
            return set()
        free = ((asked.kind in (None, Kind.NUMBER) and not asked.ways) for asked in self.asked)
        return {at for at, is_free in enumerate(free) if is_free}

    def _add(self, block: Block, tick: Callable[[], None], rows: int | None) -> None:
        kept = np.flatnonzero(self.rows.keep(block))[: rows and rows - self.lines.size]
        if not len(kept):
            return
        keep = slice(None) if len(kept) == len(block.lines) else kept
        lines = block.lines[keep]
        expected = self._expected_rows(block, len(lines)) if rows is None else 0
        self.lines.extend(lines, expected)
        columns: list[DistinctCells | Floats] = []
        for at, census in enumerate(self.census):
            raw = block.columns[at][keep]
            if raw.dtype == object:
                tick()
                typed = self._stored.typed_among(at, lines) if self._stored else None
                columns.append(cells := DistinctCells(raw, self._vocabulary, typed))
                if not (self.gatherers and len(self.gatherers[at].levels.spellings) > PLAINLY_TEXT):
                    census.add_cells(cells)
            else:
                columns.append(values := raw.astype(np.float64, copy=False))
                census.add_floats(values, None if self._stored else block.mark)
        if not self.gatherers:
            self.specs = self.specs or self.decide()
            self.gatherers = [Gatherer(spec, self._vocabulary) for spec in self.specs]
        for gatherer, column in zip(self.gatherers, columns, strict=True):
            if isinstance(column, DistinctCells):
                tick()
                gatherer.add_cells(column, lines, expected)
            else:
                gatherer.add_floats(column, expected)

    def _expected_rows(self, block: Block, added: int) -> int:
        count = self.lines.size + added
        # The first block is too small a share of the file to go by.
        likely = count / block.share if self.gatherers and not block.last else count
        if max(count, likely / 2) * block.width > limits.MAX_CELLS:
            raise UserError(
                say("The table is over the limit of {limit} cells.", limit=limits.MAX_CELLS)
            )
        return int(1.1 * likely)


def _result_of(work: Future[Block], tick: Callable[[], None]) -> Block:
    while not wait([work], WAIT_SECONDS).done:
        tick()
    return work.result()


def _folded(markers: Sequence[str]) -> set[str]:
    return {marker.strip().casefold() for marker in markers}
