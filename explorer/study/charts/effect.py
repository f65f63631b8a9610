"""The model along one feature, with every other term held at its training mean."""

import math
from collections.abc import Mapping
from functools import reduce
from itertools import compress

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import format_number, shortened
from explorer.messages.numbers import format_day
from explorer.study.charts.axis import Scale
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms import DATE_PARTS, LOG, Design, Number, Product, Term
from explorer.study.run import Moment
from explorer.tables.options import Kind

_CURVE_POINTS = 200
_DATED_POINTS = 1_000
_MOST_LINES, MOST_COLOURS = 6, 8
_PARTNER_QUANTILES = 0.1, 0.5, 0.9


def groups_of(dataset: Dataset, name: str) -> tuple[Floats, dict[str, float]]:
    """A category by row of the table, and the commonest of its levels, by their labels."""
    column, levels = dataset.table.column(name), dataset.design.levels.get(name)
    codes, levels = (dataset.values[name], levels) if levels else (column.values, column.levels)
    drawn = codes[dataset.plotted[0].rows]
    counts = np.bincount(drawn[drawn >= 0].astype(np.int64), minlength=len(levels))
    kept = sorted(np.argsort(-counts, kind="stable")[:MOST_COLOURS].tolist())
    return codes, {f"{shortened(name, 16)}={levels[code]}": float(code) for code in kept}


class Effect:
    """One feature's effect. A feature that it interacts with gets a line for a few values."""

    def __init__(self, moment: Moment, name: str, by: str | None = None) -> None:
        dataset, design = moment.run.dataset, moment.run.dataset.design
        self.moment, self.dataset, self.name = moment, dataset, name
        self.own = np.array([term.uses(name) for term in design.terms])
        alongside = (i.column for term in compress(design.terms, self.own) for i in term.inputs)
        drawable = (other for other in alongside if other != name and self._has_few_lines(other))
        self.partner = by if by != name and by in design.levels else next(drawable, None)
        self.columns = (name, self.partner) if self.partner else (name,)
        self._hold_the_rest()

        self.levels = design.levels.get(name, ())
        self._seasons = [part for column, part in design.seasons if column == name]
        self._stand_ins: Floats | None = None
        if len(self._seasons) == 1 and name not in dataset.selection.features:
            self._show_season(self._seasons[0])
        straight = (isinstance(term, Number | Product) for term in compress(design.terms, self.own))
        self.curved = not self.levels and not (all(straight) and design.loss.hypothesis is None)
        self.scale = Scale.LOG if design.domains.get(name) is LOG else Scale.LINEAR
        if dataset.table.column(name).kind is Kind.DATE and not self.levels:
            self.scale = Scale.DAYS

    def _has_few_lines(self, column: str) -> bool:
        design = self.dataset.design
        seasonal = any(dated == column for dated, _part in design.seasons)
        few = len(design.levels.get(column, ())) <= _MOST_LINES
        return few and not seasonal

    def _hold_the_rest(self) -> None:
        """Each term becomes a factor that varies, if it has one, times a mean."""
        terms, means = self.dataset.terms, self.dataset.train.compressed.mean[:-1]
        varying: dict[int, Term] = {}
        self._weights = means.copy()
        for place, term in enumerate(terms):
            if free := [f for f in term.factors if f.inputs[0].column in self.columns]:
                held = (means[terms.index(f)] for f in term.factors if f not in free)
                varying[place], self._weights[place] = reduce(Product, free), math.prod(held)
        self._varies = np.isin(np.arange(len(terms)), [*varying])
        self._design = Design((*dict.fromkeys(varying.values()),))
        self._which = [self._design.terms.index(term) for term in varying.values()]

    def _show_season(self, key: str) -> None:
        """As categories, each of which is worked out at some date that has it."""
        part, known = DATE_PARTS[key], sorted(self.dataset.design.seasons[self.name, key])
        days = np.arange(24) / 24 if key == "hour" else np.arange(366.0)
        self._known = np.array(known)
        self._stand_ins = days[[np.argmax(part.of(days) == value) for value in known]]
        self.levels = tuple(str(part.labels[value]) for value in known)

    def values_of(self, rows: Ints) -> dict[str, Floats]:
        return {column: self.dataset.values[column][rows] for column in self.columns}

    def x_of(self, values: Mapping[str, Floats]) -> Floats:
        if self._stand_ins is None:
            return values[self.name]
        seasons = DATE_PARTS[self._seasons[0]].of(values[self.name])
        return np.searchsorted(self._known, seasons).clip(max=len(self._known) - 1).astype(float)

    def height(self, values: Mapping[str, Floats], coefficients: Floats) -> Floats:
        X = self._design.matrix(values)[:, self._which]
        weighted = coefficients[1:] * self._weights
        base = float(coefficients[0] + weighted[~self._varies].sum())
        heights: Floats = X @ weighted[self._varies] + base
        return heights

    def predicted(self, values: Mapping[str, Floats], coefficients: Floats) -> Floats:
        return self.dataset.design.loss.predict(self.height(values, coefficients))

    def lines(self) -> dict[str, float | None]:
        """The partner's value on each line, by its label. With no partner there is one line."""
        if self.partner is None:
            return {"": None}
        name = shortened(self.partner, 16)
        if self.partner in self.dataset.design.levels:
            return {**groups_of(self.dataset, self.partner)[1]}
        sample = self.dataset.values[self.partner][self.dataset.train.sample.rows]
        dated = self.dataset.table.column(self.partner).kind is Kind.DATE
        return {
            f"{name}={format_day(value) if dated else format_number(value, 3)}": value
            for value in np.quantile(sample, _PARTNER_QUANTILES, method="nearest").tolist()
        }

    def curve(
        self, across: Floats, coefficients: Floats, partner: float | None
    ) -> tuple[Floats, Floats]:
        """Over the span of `across`. A category is a short level step."""
        x = at = self._points(across)
        if self._stand_ins is not None:
            at = self._stand_ins
        values = {self.name: at}
        if self.partner:
            values[self.partner] = np.full(len(at), partner)
        heights = self.predicted(values, coefficients)
        if self.levels:
            return np.repeat(x, 2) + np.tile([-0.3, 0.3], len(x)), np.repeat(heights, 2)
        return x[~np.isnan(heights)], heights[~np.isnan(heights)]

    def _points(self, across: Floats) -> Floats:
        if self.levels:
            return np.arange(float(len(self.levels)))
        if self._seasons:  # even steps would skip over weekdays and hours
            days = np.unique(across)
            return days[:: -(-len(days) // _DATED_POINTS)]
        spaced = np.geomspace if self.scale is Scale.LOG else np.linspace
        return spaced(across.min(), across.max(), _CURVE_POINTS if self.curved else 2)
