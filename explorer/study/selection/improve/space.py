"""The models that advice may try, and their quick fits to a sample of the training rows."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError
from explorer.study.data.dataset import Dataset
from explorer.study.data.defaults import MOST_LEVELS, candidates
from explorer.study.data.encoding import Encoding
from explorer.study.data.selection import Selection
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.study.selection.improve.screening import Gain, Screen, basis
from explorer.tables.options import Kind

SAMPLE_ROWS = 5000
MOST_OTHERS = 200  # columns that the model does not have
MOST_PAIRED = 20  # features: the pairs grow with their square
MOST_PRODUCTS = 8  # terms of one interaction
_ROWS_A_LEVEL = 5
_HIGHEST_POWER = 3


class Use(NamedTuple):
    """How one column enters a model."""

    column: str
    transform: str | None = None
    degree: int = 1
    coded: bool = False  # numbers, taken as categories
    calendar: tuple[str, ...] = ()
    feature: bool = True  # false for a date that gives only its calendar

    @property
    def factor(self) -> "Use":
        """What it brings to an interaction."""
        return self._replace(degree=1, calendar=()) if self.feature else self


Block = tuple[Use, ...]  # the terms of one column, or the products of two columns' terms


@dataclass(frozen=True)
class Formula:
    """The part of a selection that the search changes, in a form that is quick to vary."""

    uses: tuple[Use, ...] = ()
    pairs: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(selection: Selection) -> "Formula":
        transforms, powers = dict(selection.transform), dict(selection.power)
        uses = (
            Use(
                name,
                transforms.get(name),
                powers.get(name, selection.degree),
                name in selection.categories,
                tuple(part for column, part in selection.calendar if column == name),
                name in selection.features,
            )
            for name in selection.inputs
        )
        return Formula((*uses,), selection.interact)

    @cached_property
    def by_column(self) -> dict[str, Use]:
        return {use.column: use for use in self.uses}

    @cached_property
    def blocks(self) -> dict[Block, None]:
        """Its blocks of terms, as a set that keeps its order."""
        products = (tuple(self.by_column[name].factor for name in pair) for pair in self.pairs)
        return dict.fromkeys([*((use,) for use in self.uses), *products])

    def using(self, use: Use) -> "Formula":
        return Formula((*(self.by_column | {use.column: use}).values(),), self.pairs)

    def pairing(self, pair: tuple[str, str]) -> "Formula":
        return Formula(self.uses, (*self.pairs, pair))

    def unpairing(self, pair: tuple[str, str]) -> "Formula":
        return Formula(self.uses, tuple(each for each in self.pairs if each != pair))

    def without(self, column: str) -> "Formula":
        return Formula(tuple(use for use in self.uses if use.column != column), self.pairs)

    def selection(self, base: Selection, scale: str | None) -> Selection:
        """This formula on the rows that `base` asks for. `scale` is the target's transform."""
        order = {name: place for place, name in enumerate(base.inputs)}
        uses = sorted(self.uses, key=lambda use: order.get(use.column, len(order)))
        transforms = [*((use.column, use.transform) for use in uses), (base.target, scale)]
        return replace(
            base,
            features=tuple(use.column for use in uses if use.feature),
            transform=tuple((name, transform) for name, transform in transforms if transform),
            power=tuple((use.column, use.degree) for use in uses if use.degree != base.degree),
            categories=tuple(use.column for use in uses if use.coded),
            calendar=tuple((use.column, part) for use in uses for part in use.calendar),
            interact=self.pairs,
        )


class Space:
    """The columns and forms that advice may try, on a sample of the training rows."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, table, selection = dataset, dataset.table, dataset.selection
        self._used = ~dataset.usable.left_out
        taken = *selection.inputs, *selection.roles
        self.others = tuple(n for n in candidates(table, selection.target) if n not in taken)
        self.others = self.others[:MOST_OTHERS]
        gappy = (column for column in map(table.column, self.others) if column.missing)
        self._gappy = {c.name for c in gappy if (np.isnan(c.values) & self._used).any()}

        count = dataset.train.count
        drawn = np.random.default_rng(0).choice(count, min(count, SAMPLE_ROWS), replace=False)
        rows = dataset.train.rows.in_table(np.sort(drawn))
        self.y, self.w = (
            dataset.train.rows.y[rows],
            dataset.train.rows.of(rows).weights(slice(None)),
        )
        columns = map(table.column, (*selection.inputs, *self.others, selection.target))
        sampled = tuple(replace(column, values=column.values[rows]) for column in columns)
        self.sample = replace(table, columns=sampled, lines=table.lines[rows])
        self._blocks: dict[Block, Floats] = {}
        self.forms = cache(lambda name: [*self._forms(name)])

    @property
    def scales(self) -> list[str | None]:
        """The target's transforms that are worth a search, its present one first."""
        target, design = self.dataset.selection.target, self.dataset.design
        milder = next((key for key in ("log", "sqrt") if self._allows(target, key)), None)
        scales = design.target_transform, None, milder
        return [*dict.fromkeys(scales)] if design.loss.quadratic else [None]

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
        if self.sample.column(use.column).kind is Kind.TEXT:
            use = use._replace(degree=1)
        alone = Formula((use,)).selection(Selection(self.dataset.selection.target, ()), None)
        share = self.sample.row_count / self.dataset.train.count
        pool = tuple((name, max(round(n * share), 1)) for name, n in self.dataset.selection.pool)
        try:
            learned = Encoding(
                self.sample, replace(alone, fill=True, pool=pool), slice(None), [use.column]
            )
        except UserError:  # it has one value here, or is too large for its powers
            return np.empty((self.sample.row_count, 0))
        return learned.design.matrix(learned.values)

    def _forms(self, name: str) -> Iterator[Use]:
        """The ways in which a column can enter a model, the simplest first."""
        column, plain = self.sample.column(name), Use(name)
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
        """Whether a transform suits a column. An inverse would leap across 0, so it needs x > 0."""
        column, transform = self.dataset.table.column(name), TRANSFORMS[key]
        if column.low > 0:
            return bool(transform.allows(np.array(column.low)))
        lowest = np.fmin.reduce(column.values, where=self._used, initial=np.inf)
        return bool(lowest >= 0 and transform.allows(lowest))


class QuickFit:
    """A formula's fit to the sample, with `scale` as the target's transform."""

    def __init__(self, space: Space, formula: Formula, scale: str | None) -> None:
        self.space, self.formula, self.scale = space, formula, scale
        blocks: dict[Hashable, Floats] = {block: space.columns(block) for block in formula.blocks}
        if (loss := space.dataset.design.loss).quadratic:
            y = space.sample.columns[-1].values
            y = TRANSFORMS[scale].forward(y) if scale else y
            y = y / (np.abs(y).max() or 1.0)
            self._screen = Screen(blocks, y - y.mean(), space.w)
        else:
            self._screen = Screen.reweighted(blocks, space.y, space.w, loss)

    def gain(self, changed: Formula, most_chance: float) -> Gain:
        """What a change to that formula would bring."""
        now, then = self.formula.blocks, changed.blocks
        if not (new := [self.space.columns(block) for block in then if block not in now]):
            return Gain()
        gone = (block for block in now if block not in then)
        return self._screen.gain(gone, np.column_stack(new), most_chance)

    def new_pairs(self) -> Iterator[tuple[str, str]]:
        """The interactions worth trying: among the strongest features, and of few terms."""
        sizes = {use: self.space.columns((use.factor,)).shape[1] for use in self.formula.uses}
        narrow = [use for use in sizes if 0 < sizes[use] <= MOST_PRODUCTS]
        strongest = sorted(narrow, key=lambda use: -self._screen.strength((use,)))[:MOST_PAIRED]
        taken = {*map(frozenset, self.formula.pairs)}
        for a, b in combinations([use for use in narrow if use in strongest], 2):
            if sizes[a] * sizes[b] <= MOST_PRODUCTS and {a.column, b.column} not in taken:
                yield a.column, b.column
