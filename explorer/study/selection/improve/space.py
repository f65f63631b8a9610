"""What the search may try, and the training rows that it tries them on.

No change may gain or lose a row. The errors could not be compared, and the hold-out would be
drawn again, so that rows which the search has seen might be held out.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError
from explorer.progress import Progress
from explorer.study.data.dataset import Dataset
from explorer.study.data.defaults import giveaways
from explorer.study.data.selection import Selection
from explorer.study.data.terms import DATE_PARTS, TRANSFORMS
from explorer.study.data.terms_builder import learn
from explorer.study.data.usable import usable_rows
from explorer.study.selection.improve.left_out import basis
from explorer.study.selection.improve.shape import Block, Shape, Use
from explorer.tables.options import Kind
from explorer.tables.table import Column

SAMPLE_ROWS = 5000
MOST_OTHERS = 200  # columns that the model does not have
MOST_LEVELS = 30
_MOST_CODES = 12
_ROWS_A_LEVEL = 5
_HIGHEST_POWER = 3


class Space:
    def __init__(self, dataset: Dataset, progress: Progress) -> None:
        self.dataset, table, selection = dataset, dataset.table, dataset.selection
        self._used = ~dataset.usable.left_out
        filled = usable_rows(table, replace(selection, fill=True), progress)
        self.rows_lost = int(np.count_nonzero(dataset.usable.left_out & ~filled.left_out))
        others = [*self._others()]
        self._gappy = {column.name for column in others if self._has_gaps(column)}
        if self.rows_lost:  # filling their gaps would bring those rows back
            others = [column for column in others if column.name not in self._gappy]
        self.others = tuple(column.name for column in others[:MOST_OTHERS])
        self.pinned = tuple(name for name in selection.inputs if self._decides_rows(name))

        count = dataset.train.count
        drawn = np.random.default_rng(0).choice(count, min(count, SAMPLE_ROWS), replace=False)
        rows = dataset.train.rows.in_table(np.sort(drawn))
        columns = map(table.column, (*selection.inputs, *self.others, selection.target))
        sampled = tuple(replace(column, values=column.values[rows]) for column in columns)
        self._sample = replace(table, columns=sampled, lines=table.lines[rows])
        self._blocks: dict[Block, Floats] = {}
        self.forms: dict[str, list[Use]] = {}
        for name in (*selection.inputs, *self.others):
            progress(0.0)
            self.forms[name] = [*self._forms(name)]

    @property
    def scales(self) -> list[str | None]:
        """The target's transforms that are worth a search, its present one first."""
        target, own = self.dataset.selection.target, self.dataset.design.target_transform
        if self._loses_rows(target):
            return [own]
        milder = next((key for key in ("log", "sqrt") if self._allows(target, key)), None)
        return [*dict.fromkeys([own, None, milder])]

    def y(self, scale: str | None) -> Floats:
        """Of the sample, centred, and small enough to square."""
        values = self._sample.columns[-1].values
        values = TRANSFORMS[scale].forward(values) if scale else values
        values = values / (np.abs(values).max() or 1.0)
        centred: Floats = values - values.mean()
        return centred

    def columns(self, block: Block) -> Floats:
        """An orthonormal stand-in for its terms. Products are too many to keep."""
        if len(block) == 2:
            first, second = (self.columns((use,)) for use in block)
            return basis((first[:, :, None] * second[:, None]).reshape(len(first), -1))
        if block not in self._blocks:
            self._blocks[block] = basis(self._terms(*block))
        return self._blocks[block]

    def terms(self, shape: Shape) -> int:
        return sum(self.columns(block).shape[1] for block in shape.blocks)

    def selection(self, shape: Shape, scale: str | None) -> Selection:
        base = self.dataset.selection
        fill = base.fill or not self._gappy.isdisjoint(shape.by_column)
        return replace(shape.selection(base, scale), fill=fill)

    def _terms(self, use: Use) -> Floats:
        if self._sample.column(use.column).kind is Kind.TEXT:
            use = use._replace(degree=1)
        alone = Shape((use,)).selection(Selection(self.dataset.selection.target, ()), None)
        try:
            learned = learn(self._sample, replace(alone, fill=True), slice(None), [use.column])
        except UserError:  # it has one value here, or is too large for its powers
            return np.empty((self._sample.row_count, 0))
        return learned.design.matrix(learned.values)

    def _others(self) -> Iterator[Column]:
        """No ids, and no sum that holds the target."""
        table, selection = self.dataset.table, self.dataset.selection
        telling = {selection.target, *giveaways(table, selection.target)}
        for column in table.columns:
            fits = not (column.mixed or column.kind is Kind.EMPTY or column.name in telling)
            if fits and not column.is_id and column.name not in selection.inputs:
                yield column

    def _forms(self, name: str) -> Iterator[Use]:
        """The simplest first."""
        column, plain = self._sample.column(name), Use(name)
        values = len(np.unique(column.values))
        few = values <= min(MOST_LEVELS, len(column.values) / _ROWS_A_LEVEL)
        if self._loses_rows(name) or (column.kind is Kind.TEXT and not few):
            return
        if column.kind is Kind.TEXT:
            yield plain._replace(degree=self.dataset.selection.degree)
            return
        yield plain
        if column.kind is Kind.NUMBER and values > 2:
            yield from (Use(name, key) for key in TRANSFORMS if self._allows(name, key))
        yield from (Use(name, degree=k) for k in range(2, min(_HIGHEST_POWER + 1, values)))
        if column.kind is Kind.DATE:
            yield from (Use(name, calendar=(part,), feature=False) for part in DATE_PARTS)
        elif few and 2 < values <= _MOST_CODES and not (column.values % 1 > 0).any():
            yield Use(name, degree=self.dataset.selection.degree, coded=True)

    def _allows(self, name: str, key: str) -> bool:
        """An inverse is tried on positive values only: across 0 it would leap."""
        column, transform = self.dataset.table.column(name), TRANSFORMS[key]
        if column.low > 0:
            return bool(transform.allows(np.array(column.low)))
        lowest = np.fmin.reduce(column.values, where=self._used, initial=np.inf)
        return bool(lowest >= 0 and transform.allows(lowest))

    def _has_gaps(self, column: Column) -> bool:
        return bool(column.missing and (np.isnan(column.values) & self._used).any())

    def _loses_rows(self, name: str) -> bool:
        """Whether its transform leaves some out."""
        key = dict(self.dataset.selection.transform).get(name)
        return bool(key and TRANSFORMS[key].refuses(self.dataset.table.column(name).values).any())

    def _decides_rows(self, name: str) -> bool:
        gaps = self.rows_lost and self.dataset.table.column(name).missing
        return bool(gaps) or self._loses_rows(name)
