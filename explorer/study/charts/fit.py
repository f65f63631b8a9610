"""How the model meets the data: predicted against actual, or the effect of one feature."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, format_number, shortened
from explorer.messages.numbers import format_day
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, all_x, all_y
from explorer.study.charts.classes import boundary_chart, by_class, has_boundary, score_chart
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import fewest_on_top, plotted_caption, scatter, spread_out
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.design import Design
from explorer.study.data.terms.kinds import Numeric, Product, Term
from explorer.study.data.terms.transforms import LOG
from explorer.study.predict.cases import Case
from explorer.study.run import Moment, Need
from explorer.tables.options import Kind

_CURVE_POINTS = 200
_DATED_POINTS = 1_000
_MOST_LINES, MOST_COLOURS = 6, 8
_PARTNER_QUANTILES = 0.1, 0.5, 0.9
_ERROR_LINES = 300
_LINE_MARKS = Mark.LINE, Mark.DASHED, Mark.DASH_DOT  # so that colour is not the only signal


def groups_of(dataset: Dataset, name: str) -> tuple[Floats, dict[str, float]]:
    """A category by row of the table, and the commonest of its levels, by their labels."""
    column, levels = dataset.table.column(name), dataset.design.levels.get(name)
    codes, levels = (dataset.values[name], levels) if levels else (column.values, column.levels)
    drawn = codes[dataset.plotted[0].rows]
    counts = np.bincount(drawn[drawn >= 0].astype(np.int64), minlength=len(levels))
    kept = sorted(np.argsort(-counts, kind="stable")[:MOST_COLOURS].tolist())
    return codes, {f"{shortened(name, 16)}={levels[code]}": float(code) for code in kept}


class Effect:
    """The model along one feature, with every other term held at its training mean.

    A feature that it interacts with gets a line for each of a few values.
    """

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
        straight = (
            isinstance(term, Numeric | Product) for term in compress(design.terms, self.own)
        )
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
        """Show a part of the date as categories, each worked out at some date that has it."""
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
        """The model's curve over the span of `across`. A category is a short level step."""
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


def fit_chart(
    moment: Moment,
    feature: str | None = None,
    *,
    errors: bool = False,
    case: Case | None = None,
    by: str | None = None,
) -> Chart:
    """The fit. `by` is a category to colour by; if the model has it, each level gets a line."""
    features = moment.run.dataset.features
    feature = features[0] if len(features) == 1 else feature
    with np.errstate(all="ignore"):
        if feature is None and moment.run.has(Need.CLASSES):
            draw = boundary_chart if has_boundary(moment.run.dataset) else score_chart
            chart = draw(moment, case)
        elif feature is None:
            chart = _against_actual(moment, errors, case)
        else:
            chart = _along(Effect(moment, feature, by), errors, case)
    return _coloured(chart, moment, by) if by else chart


def _coloured(chart: Chart, moment: Moment, by: str) -> Chart:
    (codes, groups), series = groups_of(moment.run.dataset, by), []
    named = {each.label for each in chart.series}  # by their lines
    for each in chart.series:
        if each.rows is None or each.ink is not Ink.POINTS:
            series.append(each)
            continue
        own = codes[each.rows]
        series.append(
            each.only(~np.isin(own, [*groups.values()]), ink=Ink.MUTED, label=_("others"))
        )
        series += [
            each.only(own == code, ink=ink, label="" if label in named else label)
            for ink, (label, code) in enumerate(groups.items(), moment.run.number)
        ]
    return replace(chart, series=tuple(each for each in series if np.size(each.x)))


def _against_actual(moment: Moment, errors: bool, case: Case | None) -> Chart:
    dataset = moment.run.dataset
    points = scatter(moment, lambda X, y, rows: (y, moment.fitted(X)))
    marks = _case_marks(case.fitted, case.fitted, case.margin) if case else []
    actual = all_x(points + marks)
    ends = [actual.min(), actual.max()]
    diagonal = Series(ends, ends, Mark.DASHED, moment.run.number, _("perfect prediction"))
    series = [*fewest_on_top(points), diagonal, *marks]
    if errors:
        series.insert(0, _error_lines(points[0], np.ravel(points[0].x), moment))
    x = Axis.around(_("actual {target}", target=dataset.response), ends)
    y = Axis.around(_("predicted {target}", target=dataset.response), all_y(series))
    return Chart(_("Predicted against actual"), x, y, series, plotted_caption(dataset))


def _along(effect: Effect, errors: bool, case: Case | None) -> Chart:
    moment, dataset = effect.moment, effect.dataset
    alone = len(dataset.features) == len(effect.columns)
    classes, counts = moment.run.has(Need.CLASSES), moment.run.has(Need.COUNTS)

    def place(X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        values = effect.values_of(rows)
        if not (alone or classes):
            fitted, held = moment.fitted(X), effect.predicted(values, moment.coefficients)
            # The other features multiply a count, and add to an amount.
            y = np.nan_to_num(y * held / fitted) if counts else y - fitted + held
        x = effect.x_of(values)
        return spread_out(x, rows) if effect.levels else x, y

    points = scatter(moment, place)
    marks = []
    if case:
        at = {column: np.array([case.values[column]]) for column in effect.columns}
        height = effect.predicted(at, moment.coefficients)[0]
        marks = _case_marks(effect.x_of(at)[0], height, case.margin)
    across = all_x(points + marks)
    exact, model = _curves(effect, across)
    drawn = by_class(points, dataset) if classes else fewest_on_top(points)
    series = [*drawn, *(exact if moment.run.has(Need.OPTIMUM) else ()), *model, *marks]
    if errors:
        rows = dataset.plotted[0].rows
        fitted = effect.predicted(effect.values_of(rows), moment.coefficients)
        series.insert(0, _error_lines(points[0], fitted, moment))

    heights, reach = all_y(points + marks), all_y(model)
    if effect.curved:  # a polynomial's wings would flatten the rest
        room = np.ptp(heights) / 2
        reach = np.clip(reach, heights.min() - room, heights.max() + room)
    x = Axis.around(effect.name, across, model[0].x, scale=effect.scale, levels=effect.levels)
    y = Axis.around(dataset.response, heights, reach)
    title = _("Fit") if len(dataset.features) == 1 else _("Effect of {name}", name=effect.name)
    caption = "" if alone else _("The other features are held at their means.")
    return Chart(title, x, y, series, f"{caption} {plotted_caption(dataset)}".strip())


def _curves(effect: Effect, across: Floats) -> tuple[list[Series], list[Series]]:
    """The exact fit's curves, and the model's."""
    moment, run = effect.moment, effect.moment.run
    optimum = run.bowl.scaling.unscale(run.optimum)
    exact, model = [], []
    for at, (label, partner) in enumerate(effect.lines().items()):
        title = "" if at else _("exact fit")
        exact.append(Series(*effect.curve(across, optimum, partner), Mark.DOTTED, Ink.TEXT, title))
        x, y = effect.curve(across, moment.coefficients, partner)
        mark = Mark.LINE if effect.levels else _LINE_MARKS[at % len(_LINE_MARKS)]
        model.append(Series(x, y, mark, run.number + at, label or _("model")))
    return exact, model


def _error_lines(points: Series, ends: Floats, moment: Moment) -> Series:
    x, y = np.ravel(points.x)[:_ERROR_LINES], np.ravel(points.y)[:_ERROR_LINES]
    pairs = np.column_stack([y, ends[:_ERROR_LINES]]).ravel()
    label = _("errors")
    if len(ends) > _ERROR_LINES:
        label = _("errors of {rows} rows", rows=_ERROR_LINES)
    return Series(np.repeat(x, 2), pairs, Mark.SEGMENTS, moment.run.number, label, 0.5)


def _case_marks(x: float, y: float, margin: float | None) -> list[Series]:
    marks = [Series([x], [y], Mark.STAR, Ink.TEXT, _("new case"))]
    if margin is not None:
        marks.insert(0, Series([x, x], [y - margin, y + margin], Mark.SEGMENTS, Ink.TEXT))
    return marks
