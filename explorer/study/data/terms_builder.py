"""A selection + the training rows → a design. No other row is looked at."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations_with_replacement, islice, product

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import UserError, parse_number, say
from explorer.model.linalg.compress import LARGEST_VALUE
from explorer.study.data.filters import find_level, no_such_level
from explorer.study.data.selection import Selection
from explorer.study.data.terms import (
    DATE_PARTS,
    GAP,
    MAX_TERMS,
    OTHER,
    TRANSFORMS,
    Code,
    Date,
    Design,
    Fill,
    Level,
    Number,
    Power,
    Product,
    Season,
    Span,
    Term,
    Transformed,
)
from explorer.study.data.terms.categories import as_text, code_label, recode
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table


@dataclass(frozen=True, eq=False)
class Encoding:
    """A design, and the table's rows in the form that it takes."""

    design: Design
    values: dict[str, Floats]  # of every row of the table, as `Design.matrix` takes them
    unseen: Flags  # the rows with a category that no training row has


def build_terms(
    table: Table, selection: Selection, training: Ints | slice, recentred: Collection[str] = ()
) -> Encoding:
    """The powers of a `recentred` column are taken about the middle of its values."""
    builder = _Builder(table, selection, training)
    terms: list[Term] = []
    powers: list[list[Term]] = []  # of each numeric feature, from the first up
    factors: dict[str, Sequence[Term]] = {}  # what a column brings to an interaction
    for name in selection.inputs:
        column = table.column(name)
        if column.kind is Kind.TEXT or name in selection.categories:
            factors[name] = builder.levels(column)
            terms += factors[name]
            continue
        plain = builder.number(column)
        seasons = builder.seasons(name)
        factors[name] = [plain] if name in selection.features else seasons
        if name in selection.features:
            powers.append([plain, *builder.powers(name, plain, name in recentred)])
            terms += powers[-1]
        terms += seasons
    _check_count(len(terms) + sum(len(factors[a]) * len(factors[b]) for a, b in selection.interact))
    for a, b in selection.interact:
        terms += [Product(*pair) for pair in product(factors[a], factors[b])]
    if selection.cross:
        known = {frozenset(term.parts) for term in terms if isinstance(term, Product)}
        crossed = islice(_crossed(powers, selection.degree), MAX_TERMS + 1)
        terms += [reduce(Product, parts) for parts in crossed if frozenset(parts) not in known]
        _check_count(len(terms))

    if exposure := selection.exposure:
        builder.values.setdefault(exposure, table.column(exposure).values)
    design = Design(
        tuple(terms),
        dict(selection.transform).get(selection.target),
        sole_levels=builder.sole_levels,
        exposure=selection.exposure,
    )
    spanned = (n for n in design.columns if n not in design.places and n not in design.levels)
    design = replace(
        design,
        fills={name: fill for name, fill in builder.fills.items() if name in design.columns},
        spans={name: builder.span(name) for name in spanned},
    )
    return Encoding(design, builder.values, builder.unseen)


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


class _Builder:
    def __init__(self, table: Table, selection: Selection, training: Ints | slice) -> None:
        self._selection, self._training = selection, training
        self.values: dict[str, Floats] = {}
        self.fills: dict[str, Fill] = {}
        self.sole_levels: dict[str, str] = {}
        self.unseen = np.zeros(table.row_count, dtype=bool)

    def levels(self, column: Column) -> list[Level]:
        name, text = column.name, as_text(column)
        codes = np.nan_to_num(text.values[self._training], nan=len(text.levels)).astype(np.int64)
        counts: dict[str, int] = {}
        for level, count in zip((*text.levels, GAP), np.bincount(codes).tolist(), strict=False):
            if count:
                counts[level] = counts.get(level, 0) + count
        least = dict(self._selection.pool).get(name, 0)
        if rare := [level for level, count in counts.items() if count < least]:
            pooled = sum(map(counts.pop, rare))
            counts[OTHER] = counts.get(OTHER, 0) + pooled
        baseline = self._baseline(column, [*counts])
        others = [level for level in counts if level != baseline]
        stand_in = OTHER if rare else max(counts, key=counts.__getitem__)
        if rare or self._selection.fill:
            gap = GAP if GAP in counts else stand_in
            self.fills[name] = Fill(gap if self._selection.fill else None, stand_in)
        known, fill = [baseline, *others], self.fills.get(name)
        self.values[name], unseen = recode(text, known, fill, loosely=False)
        if not rare:
            self.unseen |= unseen
        if not (others or fill):
            self.sole_levels[name] = baseline
        kind = Level if column.kind is Kind.TEXT else Code
        return [kind(name, level, baseline) for level in others]

    def _baseline(self, column: Column, seen: list[str]) -> str:
        wanted = dict(self._selection.baseline).get(column.name)
        if wanted is None:
            return seen[0]
        code = parse_number(wanted) if column.kind is Kind.NUMBER else None
        level = find_level(seen, wanted if code is None else code_label(code))
        if level is None:
            raise no_such_level(column.name, wanted, seen)
        return level

    def number(self, column: Column) -> Term:
        name, values = column.name, column.values
        transform = dict(self._selection.transform).get(name)
        if self._selection.fill:
            median = self._median(column, transform)
            self.fills[name] = Fill(median)
            values = np.where(np.isnan(values), median, values) if column.missing else values
        self.values[name] = values
        plain = Date(name) if column.kind is Kind.DATE else Number(name)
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

    def powers(self, name: str, base: Term, recentred: bool) -> list[Power]:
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
        origin = _round_middle(values[self._training]) if recentred else 0.0
        return [Power(base, exponent, origin) for exponent in range(2, highest + 1)]

    def seasons(self, name: str) -> list[Season]:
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

    def span(self, name: str) -> Span:
        values = self.values[name][self._training]
        return Span(float(values.min()), float(values.max()), float((values / len(values)).sum()))


def _round_middle(values: Floats) -> float:
    """A number that reads well, within a twentieth of the range from its middle."""
    low, high = float(values.min()), float(values.max())
    digits = 1 - int(np.floor(np.log10(high - low))) if high > low else 0
    return round(low / 2 + high / 2, digits)
