"""The plots of a yes/no target: the decision boundary, the scores, the threshold and ROC."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Floats
from explorer.messages import _, format_number
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, all_x, all_y, upright_line
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import plotted_caption, scatter, spread_out
from explorer.study.data.dataset import Dataset
from explorer.study.explain.scores import Decisions
from explorer.study.predict.cases import Case
from explorer.study.run import Moment, Need
from explorer.tables.options import Kind

LOOKS = (Mark.POINTS, Ink.POINTS), (Mark.TRIANGLES, Ink.POSITIVE)  # of y = 0 and y = 1
_GRID = 72
_DEEPEST = 0.26  # the opacity of the shade where the model is sure
_LEAST_REACH = 4.0  # of z each way, which is most of the S
THRESHOLD = "threshold"
_BINS = np.linspace(0, 1, 26)
_MOST_CORNERS = 400


def by_class(series: Sequence[Series], dataset: Dataset) -> Iterator[Series]:
    """The same series, with the points of each class in a shape and a colour of their own."""
    for each in series:
        if each.rows is None or each.ink is Ink.MUTED:
            yield each
            continue
        for y, name in enumerate(dataset.design.class_names):
            label = f"{dataset.selection.target}={name}" if dataset.design.negative else name
            if each.held:
                label = "" if y else _("hold-out (faint)")
            if (own := dataset.train.rows.y[each.rows] == y).any():
                opacity = 0.22 if each.held else max(each.opacity, 0.6)
                mark, ink = LOOKS[y]
                yield each.only(own, mark=mark, ink=ink, label=label, opacity=opacity)


def has_boundary(dataset: Dataset) -> bool:
    """Whether its rows are points of a plane, in two classes."""
    kinds = [dataset.table.column(name).kind for name in dataset.features]
    return dataset.design.loss.classes and kinds == [Kind.NUMBER] * 2 and not dataset.design.levels


def boundary_chart(moment: Moment, case: Case | None) -> Chart:
    run, dataset = moment.run, moment.run.dataset
    across, up = (dataset.values[name] for name in dataset.features)
    points = [*by_class(scatter(moment, lambda X, y, rows: (across[rows], up[rows])), dataset)]
    if case:
        at = [case.values[name] for name in dataset.features]
        points.append(Series.of(at, Mark.STAR, Ink.TEXT, _("new case")))
    level = threshold_score(moment)

    def design_at(x: ArrayLike, y: ArrayLike) -> Floats:
        """X on a grid of the two features."""
        values = map(np.ravel, np.meshgrid(x, y))
        return dataset.design.matrix(dict(zip(dataset.features, values, strict=True)))

    def readout(x: float, y: float) -> str:
        return f"{dataset.response} = {format_number(moment.fitted(design_at(x, y))[0], 3)}"

    @np.errstate(all="ignore")
    def redraw(x: Axis, y: Axis) -> Chart:
        grid = np.linspace([x.low, y.low], [x.high, y.high], _GRID)
        X = design_at(*grid.T)
        z = moment.scores(X).reshape(_GRID, _GRID)
        lean = np.nan_to_num(np.tanh(z / 2)) * _DEEPEST
        series = [
            Series.of(grid[[0, -1]], Mark.SHADING, ink, shades=np.fmax(way * lean, 0))
            for way, (_mark, ink) in zip((-1, 1), LOOKS, strict=True)
        ]
        series += points
        if run.has(Need.OPTIMUM):
            exact = (X @ run.exact[1:] + run.exact[0]).reshape(z.shape)
            series += _contour(grid, exact, level, Mark.DOTTED, Ink.TEXT, _("exact fit"))
        series += _contour(grid, z, level, Mark.LINE, run.number, _("boundary"))
        caption = plotted_caption(dataset)
        return Chart(_("Decision boundary"), x, y, series, caption, readout, redraw)

    first, second = dataset.features
    return redraw(Axis.around(first, all_x(points)), Axis.around(second, all_y(points)))


def threshold_score(moment: Moment) -> float:
    """The z at which the probability is the threshold."""
    threshold = np.clip([moment.run.settings.threshold], 1e-9, 1 - 1e-9)
    return float(moment.run.bowl.cost.loss.linked(threshold)[0])


def _contour(
    grid: Floats, z: Floats, level: float, mark: Mark, ink: Ink | int, label: str
) -> list[Series]:
    """The lines where z is at this level, the longest first. With none, the legend stays."""
    from contourpy import contour_generator

    found = contour_generator(grid[:, 0], grid[:, 1], np.ma.masked_invalid(z)).lines(level)
    first, *rest = sorted(map(np.asarray, found), key=lambda line: -len(line)) or [np.empty(0)]
    return [Series.of(first, mark, ink, label), *(Series.of(line, mark, ink) for line in rest)]


def score_chart(moment: Moment, case: Case | None) -> Chart:
    """The rows along z. As θ improves, the two classes draw apart."""
    run, dataset, level = moment.run, moment.run.dataset, threshold_score(moment)
    points = scatter(moment, lambda X, y, rows: (moment.scores(X), y + spread_out(0 * y, rows) / 4))
    reach = [level - _LEAST_REACH, level + _LEAST_REACH, *np.ravel(points[0].x)]
    if run.has(Need.OPTIMUM):  # so that the frame holds still
        reach += [*dataset.plotted[0].X @ run.exact[1:] + run.exact[0]]
    marks = []
    if case:
        z = moment.scores(dataset.design.matrix({k: np.array([v]) for k, v in case.values.items()}))
        marks = [Series(z, [case.fitted], Mark.STAR, Ink.TEXT, _("new case"))]
    x = Axis.around(_("score z = Xθ"), reach, *(each.x for each in marks))
    along = np.union1d(np.linspace(x.low, x.high, 80), np.linspace(-6, 6, 49).clip(x.low, x.high))
    series = (
        Series([level, level], [-1, 2], Mark.DASHED, Ink.MUTED, _("threshold")),
        *by_class(points, dataset),
        Series(along, run.bowl.cost.loss.predict(along), Mark.LINE, run.number, _("model")),
        *marks,
    )
    y = Axis(dataset.response, -0.1, 1.1)
    return Chart(_("Classes along the score"), x, y, series, plotted_caption(dataset))


def threshold_chart(decisions: Decisions, threshold: float) -> Chart:
    """A histogram of each class's probabilities: the positive one's rises, and the other hangs."""
    series, names = [], decisions.dataset.design.class_names
    classes = zip((decisions.false, decisions.true), (-1, 1), LOOKS, names, strict=True)
    above = len(decisions.h) - np.searchsorted(decisions.h[::-1], [*_BINS[:-1], 2])
    for own, way, (_mark, ink), name in classes:
        shares = -np.diff(own[above]) / (own[-1] or 1.0) * way
        heights = np.concatenate([[0], np.repeat(shares, 2), [0]])
        series.append(Series(np.repeat(_BINS, 2), heights, Mark.AREA, ink, name, 0.4))
    y = Axis.around(_("share of each class"), *(each.y for each in series), scale=Scale.BARE)
    tip = _("Drag to move the threshold. By keys: Page Down, Space, then the arrows.")
    series += [
        upright_line(threshold, y, Mark.LINE, Ink.TEXT, _("threshold")),
        Series([threshold], [0], Mark.HANDLE, 1, tip=lambda index: tip, handle=THRESHOLD),
    ]
    x = Axis.around(decisions.dataset.response, [0, 1])
    return Chart(_("Threshold"), x, y, series, str(decisions.basis))


def roc_points(decisions: Decisions) -> Floats:
    return np.array([own / (own[-1] or 1.0) for own in (decisions.false, decisions.true)])


def roc_chart(decisions: Decisions, threshold: float) -> Chart:
    points, counts = roc_points(decisions), decisions.counts(threshold)
    area = f"AUC {format_number(np.trapezoid(points[1], points[0]), 3)}"
    corners = np.unique(np.linspace(0, points.shape[1] - 1, _MOST_CORNERS).astype(int))
    x, y = counts[:, 1:] / np.fmax(counts.sum(axis=1, keepdims=True), 1e-300)
    series = (
        Series([0, 1], [0, 1], Mark.DASHED, Ink.MUTED, _("chance")),
        Series(points[0, corners], points[1, corners], Mark.LINE, Ink.SURFACE, area),
        Series(x, y, Mark.DOT, 1, _("threshold")),
    )
    across = Axis.around(_("false positive rate"), [0, 1])
    up = Axis.around(_("true positive rate"), [0, 1])
    return Chart(_("ROC curve"), across, up, series, str(decisions.basis))
