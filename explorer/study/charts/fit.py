"""How the model meets the data: predicted against actual, or the effect of one feature."""

from dataclasses import replace
from itertools import compress

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, say
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import fewest_on_top, sampling_caption, scatter, spread_out
from explorer.study.data.terms import LOG, Design, Level, Number, Product, Term
from explorer.study.predict.prediction import Case
from explorer.study.run import Moment
from explorer.tables.options import Kind

_ERROR_LINES = 300
_CURVE_POINTS = 200


def fit_chart(
    moment: Moment, feature: str | None = None, *, errors: bool = False, case: Case | None = None
) -> Chart:
    features = moment.run.dataset.features
    feature = features[0] if len(features) == 1 else feature
    with np.errstate(over="ignore", invalid="ignore"):
        if feature is None:
            return _against_actual(moment, errors, case)
        return Effect(moment, feature).chart(errors, case)


def _against_actual(moment: Moment, errors: bool, case: Case | None) -> Chart:
    dataset = moment.run.dataset
    target = dataset.selection.target_name
    points = scatter(moment, lambda X, y, rows: (y, moment.fitted(X)))
    marks = _case_marks(case.fitted, case.fitted, case.margin) if case else []
    actual = np.concatenate([np.ravel(series.x) for series in (*points, *marks)])
    ends = [actual.min(), actual.max()]
    series = [
        *fewest_on_top(points),
        Series(ends, ends, Mark.DASHED, moment.run.number, _("perfect prediction")),
    ]
    if errors:
        series.insert(0, _error_lines(points[0], np.ravel(points[0].x), moment))
    return Chart(
        _("Predicted against actual"),
        Axis.around(str(say("actual {target}", target=target)), ends),
        Axis.around(str(say("predicted {target}", target=target)), *(s.y for s in series + marks)),
        (*series, *marks),
        sampling_caption(dataset),
    )


class Effect:
    """One feature's terms, with every other term held at its training mean."""

    def __init__(self, moment: Moment, feature: str) -> None:
        self.moment, self.dataset = moment, moment.run.dataset
        self.column = self.dataset.table.column(feature)
        self.own = np.array([term.uses(feature) for term in self.dataset.terms])
        design, terms = self.dataset.design, self.dataset.terms
        self.means = self.dataset.train.compressed.mean[:-1]
        # In a product, the other factor is held at its mean too.
        factors = [_split(term, feature) for term in compress(terms, self.own)]
        self.design = Design((*dict.fromkeys(own for own, _other in factors),))
        self.which = [self.design.terms.index(own) for own, _other in factors]
        self.weights = np.array([self.means[terms.index(o)] if o else 1.0 for _own, o in factors])
        self.levels = design.levels.get(feature, ())
        self.curved = not all(isinstance(term, Number | Level) for term in self.design.terms)
        self.scale = Scale.DAYS if self.column.kind is Kind.DATE else Scale.LINEAR
        if design.domains.get(feature) is LOG:
            self.scale = Scale.LOG

    def height(self, x: Floats, coefficients: Floats) -> Floats:
        X = self.design.matrix({self.column.name: x})[:, self.which]
        slopes = coefficients[1:]
        base = float(coefficients[0] + self.means[~self.own] @ slopes[~self.own])
        heights: Floats = X @ (slopes[self.own] * self.weights) + base
        return heights

    def place(self, X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        x = self.dataset.values[self.column.name][rows]
        if len(self.dataset.features) > 1:
            y = y - self.moment.fitted(X) + self.height(x, self.moment.coefficients)
        return spread_out(x, rows) if self.levels else x, y

    def chart(self, errors: bool, case: Case | None) -> Chart:
        moment, run, name = self.moment, self.moment.run, self.column.name
        points = scatter(moment, self.place)
        marks = []
        if case:
            at = np.array([case.values[name]])
            marks = _case_marks(at[0], self.height(at, moment.coefficients)[0], case.margin)
        across = np.concatenate([np.ravel(series.x) for series in (*points, *marks)])
        exact = run.bowl.scaling.unscale(run.optimum)
        curves = [
            self._curve(across, exact, Mark.DOTTED, Ink.TEXT, _("exact fit")),
            self._curve(across, moment.coefficients, Mark.LINE, run.number, _("model")),
        ]
        series = [*fewest_on_top(points), *curves, *marks]
        if errors:
            train = np.ravel(points[0].x)
            fitted = self.height(train.round() if self.levels else train, moment.coefficients)
            series.insert(0, _error_lines(points[0], fitted, moment))

        heights = np.concatenate([np.ravel(s.y) for s in (*points, *marks)])
        reach = np.ravel(curves[1].y)
        if self.curved:  # a polynomial's wings would flatten the rest
            room = np.ptp(heights) / 2
            reach = np.clip(reach, heights.min() - room, heights.max() + room)
        x = Axis.around(name, across, curves[0].x, scale=self.scale)
        alone = len(self.dataset.features) == 1
        caption = "" if alone else _("The other features are held at their means.")
        return Chart(
            _("Fit") if alone else str(say("Effect of {name}", name=name)),
            replace(x, levels=self.levels),
            Axis.around(self.dataset.selection.target_name, heights, reach),
            tuple(series),
            f"{caption} {sampling_caption(self.dataset)}".strip(),
        )

    def _curve(
        self, across: Floats, coefficients: Floats, mark: Mark, ink: Ink | int, label: str
    ) -> Series:
        if self.levels:
            codes = np.arange(float(len(self.levels)))
            x = np.repeat(codes, 2) + np.tile([-0.3, 0.3], len(codes))
            return Series(x, np.repeat(self.height(codes, coefficients), 2), mark, ink, label)
        spaced = np.geomspace if self.scale is Scale.LOG else np.linspace
        x = spaced(across.min(), across.max(), _CURVE_POINTS if self.curved else 2)
        heights = self.height(x, coefficients)
        return Series(x[~np.isnan(heights)], heights[~np.isnan(heights)], mark, ink, label)


def _split(term: Term, feature: str) -> tuple[Term, Term | None]:
    """The factor that uses this feature, and the other one if it is a product."""
    if not isinstance(term, Product):
        return term, None
    return (term.left, term.right) if term.left.uses(feature) else (term.right, term.left)


def _error_lines(points: Series, ends: Floats, moment: Moment) -> Series:
    x, y = np.ravel(points.x)[:_ERROR_LINES], np.ravel(points.y)[:_ERROR_LINES]
    pairs = np.column_stack([y, ends[:_ERROR_LINES]]).ravel()
    label = _("errors")
    if len(ends) > _ERROR_LINES:
        label = str(say("errors of {rows} rows", rows=_ERROR_LINES))
    return Series(np.repeat(x, 2), pairs, Mark.SEGMENTS, moment.run.number, label, 0.5)


def _case_marks(x: float, y: float, margin: float | None) -> list[Series]:
    marks = [Series([x], [y], Mark.STAR, Ink.TEXT, _("new case"))]
    if margin is not None:
        marks.insert(0, Series([x, x], [y - margin, y + margin], Mark.SEGMENTS, Ink.TEXT))
    return marks
