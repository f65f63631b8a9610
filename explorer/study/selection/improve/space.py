"""What advice may try, and the sample of training rows that it is screened on."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError
from explorer.study.data.dataset import Dataset
from explorer.study.data.defaults import candidates
from explorer.study.data.selection import Selection
from explorer.study.data.terms import DATE_PARTS, TRANSFORMS
from explorer.study.data.terms_builder import build_terms
from explorer.study.selection.improve.formula import Block, Formula, Use
from explorer.study.selection.improve.screening import Gain, Screen, basis
from explorer.tables.options import Kind
from explorer.tables.table import Column

SAMPLE_ROWS = 5000
MOST_OTHERS = 200  # columns that the model does not have
MOST_LEVELS = 30
_ROWS_A_LEVEL = 5
_HIGHEST_POWER = 3


class Space:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset, table, selection = dataset, dataset.table, dataset.selection
        self._used = ~dataset.usable.left_out
        taken = *selection.inputs, *selection.roles
        self.others = tuple(n for n in candidates(table, selection.target) if n not in taken)
        self.others = self.others[:MOST_OTHERS]
        self._gappy = {name for name in self.others if self._has_gaps(table.column(name))}

        count = dataset.train.count
        drawn = np.random.default_rng(0).choice(count, min(count, SAMPLE_ROWS), replace=False)
        rows = dataset.train.rows.in_table(np.sort(drawn))
        self._y, self._w = (
            dataset.train.rows.y[rows],
            dataset.train.rows.of(rows).weights(slice(None)),
        )
        columns = map(table.column, (*selection.inputs, *self.others, selection.target))
        sampled = tuple(replace(column, values=column.values[rows]) for column in columns)
        self._sample = replace(table, columns=sampled, lines=table.lines[rows])
        self._blocks: dict[Block, Floats] = {}
        self.forms = cache(lambda name: [*self._forms(name)])

    @property
    def scales(self) -> list[str | None]:
        """The target's transforms that are worth a search, its present one first."""
        target, own = self.dataset.selection.target, self.dataset.design.target_transform
        milder = next((key for key in ("log", "sqrt") if self._allows(target, key)), None)
        return (
            [*dict.fromkeys([own, None, milder])] if self.dataset.design.loss.quadratic else [None]
        )

    def screen(self, formula: Formula, scale: str | None) -> Screen:
        """The quick fit of this formula, with `scale` as the target's transform."""
        blocks: dict[Hashable, Floats] = {block: self.columns(block) for block in formula.blocks}
        if not (loss := self.dataset.design.loss).quadratic:
            return Screen.reweighted(blocks, self._y, self._w, loss)
        values = self._sample.columns[-1].values
        values = TRANSFORMS[scale].forward(values) if scale else values
        values = values / (np.abs(values).max() or 1.0)
        return Screen(blocks, values - values.mean(), self._w)

    def gain(self, screen: Screen, now: Formula, then: Formula, most_chance: float) -> Gain:
        """What a change from the formula of `screen` would bring."""
        if not (new := [self.columns(block) for block in then.blocks if block not in now.blocks]):
            return Gain()
        gone = (block for block in now.blocks if block not in then.blocks)
        return screen.gain(gone, np.column_stack(new), most_chance)

    def columns(self, block: Block) -> Floats:
        """An orthonormal stand-in for its terms. Products are too many to keep."""
        if len(block) == 2:
            first, second = (self.columns((use,)) for use in block)
            return basis((first[:, :, None] * second[:, None]).reshape(len(first), -1))
        if block not in self._blocks:
            self._blocks[block] = basis(self._terms(*block))
        return self._blocks[block]

    def terms(self, formula: Formula) -> int:
        return sum(self.columns(block).shape[1] for block in formula.blocks)

    def selection(self, formula: Formula, scale: str | None) -> Selection:
        base = self.dataset.selection
        fill = base.fill or not self._gappy.isdisjoint(formula.by_column)
        return replace(formula.selection(base, scale), fill=fill)

    def _terms(self, use: Use) -> Floats:
        if self._sample.column(use.column).kind is Kind.TEXT:
            use = use._replace(degree=1)
        alone = Formula((use,)).selection(Selection(self.dataset.selection.target, ()), None)
        share = self._sample.row_count / self.dataset.train.count
        pool = tuple((name, max(round(n * share), 1)) for name, n in self.dataset.selection.pool)
        try:
            learned = build_terms(
                self._sample, replace(alone, fill=True, pool=pool), slice(None), [use.column]
            )
        except UserError:  # it has one value here, or is too large for its powers
            return np.empty((self._sample.row_count, 0))
        return learned.design.matrix(learned.values)

    def _forms(self, name: str) -> Iterator[Use]:
        """The ways in which a column can enter a model, the simplest first."""
        column, plain = self._sample.column(name), Use(name)
        values = len(np.unique(column.values))
        few = values <= min(MOST_LEVELS, len(column.values) / _ROWS_A_LEVEL)
        if column.kind is Kind.TEXT and not few:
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
        elif few and values > 2 and not (column.values % 1 > 0).any():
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
