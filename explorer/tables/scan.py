"""One pass over the rows: parse each block, keep its data rows and gather every column."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.progress import Progress
from explorer.tables import limits
from explorer.tables.io import blocks
from explorer.tables.io.background import result_of, start
from explorer.tables.io.blocks import WIDE, Block, read_blocks
from explorer.tables.layout.listed_rows import ListedRows
from explorer.tables.layout.raw_table import RawTable
from explorer.tables.layout.row_filter import RowFilter
from explorer.tables.options import ColumnSpec, DecimalMark, Kind, ReadOptions
from explorer.tables.values.cells import Cells, Vocabulary
from explorer.tables.values.column_spec import Asked, Conventions, find_conventions, make_spec
from explorer.tables.values.evidence import Evidence
from explorer.tables.values.gatherer import Gatherer, Growing

PARSERS = min(os.cpu_count() or 1, 4)  # pandas parses without the GIL
PLAINLY_TEXT = 10_000  # distinct words after which a column's further cells are not studied


class Scan:
    """Unless specs are given, the first block sets them, and `decide` may later disagree."""

    def __init__(
        self,
        raw_table: RawTable,
        options: ReadOptions,
        rows: RowFilter | ListedRows,
        asked: Sequence[Asked],
        zero: Sequence[str],
        specs: Sequence[ColumnSpec] = (),
    ) -> None:
        self.raw_table, self.options, self.rows = raw_table, options, rows
        self.asked, self.zero, self.specs = list(asked), tuple(zero), list(specs)
        self._stored = stored = raw_table.contents.stored
        fractions = stored.fractions if stored else ()
        self.evidence = [Evidence(fractions=at in fractions) for at in range(raw_table.width)]
        self.gatherers: list[Gatherer] = []
        self.lines = Growing(np.int64)
        self._vocabulary = Vocabulary(_folded(options.missing), _folded(zero), options.exact_text)
        self._done = 0.0
        self._habits: Conventions | None = None  # of the blocks so far

    def conventions(self) -> Conventions:
        separator = None if self.raw_table.sheet else self.raw_table.separator
        return find_conventions(self.evidence, separator, self.options)

    def decide(self) -> list[ColumnSpec]:
        labels = self._stored.labels if self._stored else ()
        asked = (
            replace(each, kind=each.kind or Kind.TEXT) if at in labels else each
            for at, each in enumerate(self.asked)
        )
        file, columns = self.conventions(), zip(self.evidence, asked, strict=True)
        return [make_spec(evidence, asked, file, self.options) for evidence, asked in columns]

    def run(self, progress: Progress, rows: int | None = None) -> None:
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

    def _parsed(
        self, pool: ThreadPoolExecutor, tick: Callable[[], None], ahead: int
    ) -> Iterator[Block]:
        raw_table = self.raw_table
        waiting: deque[Future[Block]] = deque()
        text, width, first_line = raw_table.text, raw_table.width, raw_table.header.first_line
        # Each column of each block has a fixed cost, which long rows would multiply.
        size = blocks.BLOCK_CHARS * (3 if width > 5 * WIDE else 1)
        for block in read_blocks(text, raw_table.separator, width, first_line, size):
            tick()
            waiting.append(start(pool, self._parser(block)))
            while len(waiting) > (ahead if self.gatherers else 0):
                yield result_of(waiting.popleft(), tick)
        while waiting:
            yield result_of(waiting.popleft(), tick)

    def _parser(self, block: Block) -> Callable[[], Block]:
        """Lets pandas read a column as numbers only where that loses no evidence."""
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
            for at, (spec, evidence) in enumerate(zip(self.specs, self.evidence, strict=True))
            if spec.kind is Kind.NUMBER
            and (not stored.typed_among(at, block.lines).any() if stored else spec.mark == mark)
            and spec.clock is None
            and (not evidence.decorated or evidence.decorated <= evidence.numbers / 1000)
        }
        return partial(block.parse, plain, mark)

    def _likely_numbers(self) -> set[int]:
        """The first block is studied as text, unless it is wide and its commas settle the mark."""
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
        columns: list[Cells | Floats] = []
        for at, evidence in enumerate(self.evidence):
            raw = block.columns[at][keep]
            if raw.dtype == object:
                tick()
                typed = self._stored.typed_among(at, lines) if self._stored else None
                columns.append(cells := Cells(raw, self._vocabulary, typed))
                if not (self.gatherers and len(self.gatherers[at].levels.spellings) > PLAINLY_TEXT):
                    evidence.add_cells(cells)
            else:
                columns.append(values := raw.astype(np.float64, copy=False))
                evidence.add_floats(values, None if self._stored else block.mark)
        if not self.gatherers:
            self.specs = self.specs or self.decide()
            self.gatherers = [Gatherer(spec, self._vocabulary) for spec in self.specs]
        for gatherer, column in zip(self.gatherers, columns, strict=True):
            if isinstance(column, Cells):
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


def _folded(markers: Sequence[str]) -> set[str]:
    return {marker.strip().casefold() for marker in markers}
