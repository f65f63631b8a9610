"""One pass over the rows: parse each block, keep its data rows and gather every column."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from explorer.messages import UserError, say
from explorer.progress import Progress
from explorer.tables import limits
from explorer.tables.blocks import Block, read_blocks
from explorer.tables.body import Body
from explorer.tables.cells import Cells
from explorer.tables.columns import Gatherer, Growing
from explorer.tables.evidence import Evidence
from explorer.tables.grid import Grid
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.plan import Conventions, Plan, find_conventions, make_plans
from explorer.tables.records import is_aligned

PLAINLY_TEXT = 10_000  # distinct words after which a column's further cells are not studied


@dataclass
class Scan:
    """Unless plans are given, the first block sets them, and `decide` may later disagree."""

    grid: Grid
    options: ReadOptions
    kinds: Mapping[int, Kind]
    plans: list[Plan] = field(default_factory=list)
    totals_line: int | None = None
    is_second: bool = False

    def __post_init__(self) -> None:
        aligned = is_aligned(self.grid.separator)
        self.body = Body(self.grid.header, aligned=aligned, totals_line=self.totals_line)
        self.evidence = [Evidence() for _ in range(self.grid.width)]
        self.gatherers: list[Gatherer] = []
        self.lines = Growing(np.int64)
        self._missing = {marker.strip().casefold() for marker in self.options.missing}
        self._file = self.conventions()

    def conventions(self) -> Conventions:
        separator = None if self.grid.sheet else self.grid.separator
        return find_conventions(self.evidence, separator, self.options)

    def decide(self) -> list[Plan]:
        return make_plans(self.evidence, self.conventions(), self.kinds, self.options)

    def run(self, progress: Progress, rows: int | None = None) -> "Scan":
        grid, done = self.grid, 0.0
        for block in read_blocks(grid.text, grid.separator, grid.width, grid.header.first_line):
            progress(done)
            block.parse(self._plain_columns(block), self._file.mark)
            self._add(block, lambda done=done: progress(done), rows)
            done = block.share
            if self.body.next_table is not None or self.lines.size == rows:
                break
        return self

    def _plain_columns(self, block: Block) -> set[int]:
        """The columns that the parser may read as numbers, with no loss of evidence."""
        mark = self._file.mark
        if not self.gatherers or not (self._file.mark_is_sure or mark.encode() not in block.data):
            return set()
        return {
            at
            for at, (plan, evidence) in enumerate(zip(self.plans, self.evidence, strict=True))
            if plan.kind is Kind.NUMBER
            and (plan.mark == mark != block.separator)
            and evidence.decorated <= evidence.numbers / 1000
        }

    def _add(self, block: Block, tick, rows: int | None) -> None:
        kept = np.flatnonzero(self.body.keep(block))
        if rows is not None:
            kept = kept[: rows - self.lines.size]
        if not len(kept):
            return
        keep = slice(None) if len(kept) == len(block.lines) else kept
        lines = block.lines[keep]
        count = self.lines.size + len(lines)
        if count * block.width > limits.MAX_CELLS:
            raise UserError(
                say("The table is over the limit of {limit} cells.", limit=limits.MAX_CELLS)
            )
        expected = int(min(1.1 * count / block.share, limits.MAX_CELLS / block.width))
        expected = 0 if block.last or rows or not self.gatherers else expected
        self.lines.extend(lines, expected)
        columns = []
        for at, evidence in enumerate(self.evidence):
            tick()
            raw = block.columns[at][keep]
            if raw.dtype == object:
                columns.append(cells := Cells(raw, self._missing))
                if not (self.gatherers and len(self.gatherers[at].spellings) > PLAINLY_TEXT):
                    evidence.add_cells(cells)
            else:
                columns.append(values := raw.astype(np.float64, copy=False))
                evidence.add_floats(values, self._file.mark)
        if not self.gatherers:
            self.plans = self.plans or self.decide()
            self.gatherers = [Gatherer(plan, self._missing) for plan in self.plans]
            self._file = self.conventions()
        elif not self._file.mark_is_sure:
            self._file = self.conventions()
        for gatherer, column in zip(self.gatherers, columns, strict=True):
            tick()
            if isinstance(column, Cells):
                gatherer.add_cells(column, lines, expected)
            else:
                gatherer.add_floats(column, expected)
