"""A selection + the training rows → a design. No other row is looked at."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations_with_replacement, islice, product

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import UserError, say
from explorer.model.linalg.compress import LARGEST_VALUE
from explorer.study.data.filters import level_named, no_such_level
from explorer.study.data.selection import Selection
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import GAP, OTHER, Fill, as_text, recode
from explorer.study.data.terms.design import MAX_TERMS, Design, Span
from explorer.study.data.terms.kinds import (
    Code,
    Date,
    Level,
    Numeric,
    Power,
    Product,
    Season,
    Term,
    Transformed,
)
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table


class Encoding:
    """A design that is learned from the training rows, and every row in the form that it takes.

    The powers of a `recentred` column are taken about the middle of its values.
    """

    def __init__(
        self,
        table: Table,
        selection: Selection,
        training: Ints | slice,
        recentred: Collection[str] = (),
    ) -> None:
        self._selection, self._training, self._recentred = selection, training, recentred
        self._fills: dict[str, Fill] = {}
        self._sole_levels: dict[str, str] = {}
        self.values: dict[str, Floats] = {}  # by row of the table, as `Design.matrix` takes them
        self.unseen = np.zeros(table.row_count, dtype=bool)  # has a category that training lacks
        design = Design(
            tuple(self._terms(table)),
            dict(selection.transform).get(selection.target),
            sole_levels=self._sole_levels,
            exposure=selection.exposure,
            through_origin=not selection.intercept,
        )
        if exposure := selection.exposure:
            self.values.setdefault(exposure, table.column(exposure).values)
        spanned = (n for n in design.columns if n not in design.places and n not in design.levels)
        fills = {name: fill for name, fill in self._fills.items() if name in design.columns}
        self.design = replace(design, fills=fills, spans={n: self._span(n) for n in spanned})

    def _terms(self, table: Table) -> list[Term]:
        selection, terms = self._selection, list[Term]()
        powers: list[list[Term]] = []  # of each numeric feature, from the first up
        factors: dict[str, Sequence[Term]] = {}  # what a column brings to an interaction
        for name in selection.inputs:
            column = table.column(name)
            if column.kind is Kind.TEXT or name in selection.categories:
                factors[name] = self._levels(column)
                terms += factors[name]
                continue
            plain, seasons = self._number(column), self._seasons(name)
            factors[name] = [plain] if name in selection.features else seasons
            if name in selection.features:
                powers.append([plain, *self._powers(name, plain)])
                terms += powers[-1]
            terms += seasons
        pairs = [(factors[a], factors[b]) for a, b in selection.interact]
        _check_count(len(terms) + sum(len(a) * len(b) for a, b in pairs))
        terms += [Product(*parts) for pair in pairs for parts in product(*pair)]
        if selection.cross:
            known = {frozenset(term.parts) for term in terms if isinstance(term, Product)}
            crossed = islice(_crossed(powers, selection.degree), MAX_TERMS + 1)
            terms += [reduce(Product, parts) for parts in crossed if frozenset(parts) not in known]
            _check_count(len(terms))
        return terms

    def _levels(self, column: Column) -> list[Level]:
        name, text = column.name, as_text(column)
        codes = np.nan_to_num(text.values[self._training], nan=len(text.levels)).astype(np.int64)
        counts = Counter[str]()
        for level, count in zip((*text.levels, GAP), np.bincount(codes).tolist(), strict=False):
            if count:
                counts[level] += count
        least = dict(self._selection.pool).get(name, 0)
        if rare := [level for level, count in counts.items() if count < least]:
            counts.update({OTHER: sum(map(counts.pop, rare))})
        baseline = next(iter(counts))
        if (wanted := dict(self._selection.baseline).get(name)) is not None:
            baseline = level_named(column, [*counts], wanted)
        others = [level for level in counts if level != baseline]
        stand_in = OTHER if rare else max(counts, key=counts.__getitem__)
        if rare or self._selection.fill:
            gap = GAP if GAP in counts else stand_in
            self._fills[name] = Fill(gap if self._selection.fill else None, stand_in)
        known, fill = [baseline, *others], self._fills.get(name)
        self.values[name], unseen = recode(text, known, fill, loosely=False)
        if not rare:
            self.unseen |= unseen
        if not (others or fill):
            self._sole_levels[name] = baseline
        kind = Level if column.kind is Kind.TEXT else Code
        return [kind(name, level, baseline) for level in others]

    def _number(self, column: Column) -> Term:
        name, values = column.name, column.values
        transform = dict(self._selection.transform).get(name)
        if self._selection.fill:
            median = self._median(column, transform)
            self._fills[name] = Fill(median)
            values = np.where(np.isnan(values), median, values) if column.missing else values
        self.values[name] = values
        plain = Date(name) if column.kind is Kind.DATE else Numeric(name)
        return Transformed(plain, transform) if transform else plain

    def _median(self, column: Column, transform: str | None) -> float:
        values = column.values[self._training]
        values = values[~np.isnan(values)]
        if not len(values):
            raise UserError(
                say("“{name}” has no value in the training rows to fill from.", name=column.name)
            )
        median = np.median(values, keepdims=True)
        if transform and not TRANSFORMS[transform].allows(median).all():  # 0, between −1 and 1
            return float(np.quantile(values, 0.5, method="higher"))
        return float(median[0])

    def _powers(self, name: str, base: Term) -> list[Power]:
        highest = dict(self._selection.power).get(name, self._selection.degree)
        if highest == 1:
            return []
        values = Design((base,)).matrix({name: self.values[name]})[:, 0]
        if np.nanmax(np.abs(values)) > LARGEST_VALUE ** (1 / highest):
            raise UserError(
                say(
                    "“{name}” is too large to raise to the power {degree}. Lower the degree.",
                    name=name,
                    degree=highest,
                )
            )
        origin = _round_middle(values[self._training]) if name in self._recentred else 0.0
        return [Power(base, exponent, origin) for exponent in range(2, highest + 1)]

    def _seasons(self, name: str) -> list[Season]:
        parts = [part for column, part in self._selection.calendar if column == name]
        baselines = {}
        for column, wanted in self._selection.baseline:
            if column == name:
                fitting = [p for p in parts if DATE_PARTS[p].find(wanted) is not None]
                if not fitting:
                    labels = [str(v) for p in parts for v in DATE_PARTS[p].labels.values()]
                    raise no_such_level(name, wanted, labels)
                baselines[fitting[0]] = wanted
        return [term for part in parts for term in self._season(name, part, baselines.get(part))]

    def _season(self, name: str, key: str, wanted: str | None) -> list[Season]:
        part = DATE_PARTS[key]
        values = part.of(self.values[name])
        counts = np.bincount(values[self._training].astype(np.int64))
        seen: list[int] = np.flatnonzero(counts).tolist()
        baseline = seen[0] if wanted is None else part.find(wanted)
        if baseline not in seen:
            raise no_such_level(name, str(wanted), [str(part.labels[value]) for value in seen])
        absent = tuple(value for value in part.labels if value not in seen)
        self.unseen |= np.isin(values, absent)
        stand_in = counts.argmax() if self._selection.fill else None
        return [
            Season(name, key, value, baseline, absent if value == stand_in else ())
            for value in seen
            if value != baseline
        ]

    def _span(self, name: str) -> Span:
        values = self.values[name][self._training]
        return Span(float(values.min()), float(values.max()), float((values / len(values)).sum()))


def _round_middle(values: Floats) -> float:
    """A number that reads well, within a twentieth of the range from its middle."""
    low, high = float(values.min()), float(values.max())
    digits = 1 - int(np.floor(np.log10(high - low))) if high > low else 0
    return round(low / 2 + high / 2, digits)


def _crossed(powers: list[list[Term]], degree: int) -> Iterator[tuple[Term, ...]]:
    """The factors of each product of two or more features, the lowest total degree first."""
    for total in range(2, degree + 1):
        for picks in combinations_with_replacement(range(len(powers)), total):
            counts = Counter(picks)
            if len(counts) > 1 and all(k <= len(powers[at]) for at, k in counts.items()):
                yield tuple(powers[at][k - 1] for at, k in counts.items())


def _check_count(terms: int) -> None:
    if not terms:
        raise UserError(say("Each chosen feature has only one value. Choose one that varies."))
    if terms > MAX_TERMS:
        raise UserError(
            say(
                "These features make {terms} terms, and the limit is {limit}. Choose fewer, "
                "pool rare categories, or lower the degree.",
                terms=terms,
                limit=MAX_TERMS,
            )
        )
