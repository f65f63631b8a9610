"""A model of two classes against its rows: the boundary between them, or each row's score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number, say
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import sampling_caption, scatter, some_of, spread_out
from explorer.study.data.dataset import Dataset
from explorer.study.predict.cases import Case
from explorer.study.run import Moment, Need
from explorer.tables.options import Kind

LOOKS = (Mark.POINTS, Ink.POINTS), (Mark.TRIANGLES, Ink.POSITIVE)  # of y = 0 and y = 1
_GRID = 72
_DEEPEST = 0.26  # the opacity of the shade where the model is sure
_LEAST_REACH = 4.0  # of z each way, which is most of the S


def by_class(series: Sequence[Series], dataset: Dataset) -> Iterator[Series]:
    """The same series, with the points of each class in a shape and a colour of their own."""
    for each in series:
        if each.rows is None or each.ink is Ink.MUTED:
            yield each
            continue
        for y, (name, (mark, ink)) in enumerate(
            zip(dataset.design.class_names, LOOKS, strict=True)
        ):
            label = f"{dataset.selection.target}={name}" if dataset.design.negative else name
            if each.held:
                label = "" if y else _("hold-out (faint)")
            if (own := dataset.train.rows.y[each.rows] == y).any():
                opacity = 0.22 if each.held else max(each.opacity, 0.6)
                yield replace(some_of(each, own, ink, label), mark=mark, opacity=opacity)


def has_boundary(dataset: Dataset) -> bool:
    """Whether its rows are points of a plane, in two classes."""
    kinds = [dataset.table.column(name).kind for name in dataset.features]
    return dataset.design.loss.classes and kinds == [Kind.NUMBER] * 2 and not dataset.design.levels


def boundary_chart(moment: Moment, case: Case | None) -> Chart:
    run, dataset = moment.run, moment.run.dataset
    across, up = (dataset.values[name] for name in dataset.features)
    points = [*by_class(scatter(moment, lambda X, y, rows: (across[rows], up[rows])), dataset)]
    if case:
        at = ([case.values[name]] for name in dataset.features)
        points.append(Series(next(at), next(at), Mark.STAR, Ink.TEXT, _("new case")))
    level = threshold_score(moment)

    def readout(x: float, y: float) -> str:
        values = dict(zip(dataset.features, np.array([[x], [y]]), strict=True))
        chance = float(moment.fitted(dataset.design.matrix(values))[0])
        return f"{dataset.response} = {format_number(chance, 3)}"

    @np.errstate(all="ignore")
    def redraw(x: Axis, y: Axis) -> Chart:
        X = _grid(dataset, x, y)
        z = moment.scores(X).reshape(_GRID, _GRID)
        lean = np.nan_to_num(np.tanh(z / 2)) * _DEEPEST
        series = [
            Series(
                [x.low, x.high], [y.low, y.high], Mark.SHADING, ink, shades=np.fmax(way * lean, 0)
            )
            for way, (_mark, ink) in zip((-1, 1), LOOKS, strict=True)
        ]
        series += points
        if run.has(Need.OPTIMUM):
            exact = (X @ run.exact[1:] + run.exact[0]).reshape(z.shape)
            series += _lines(
                exact, level, x, y, Series([], [], Mark.DOTTED, Ink.TEXT, _("exact fit"))
            )
        series += _lines(z, level, x, y, Series([], [], Mark.LINE, run.number, _("boundary")))
        caption = sampling_caption(dataset)
        return Chart(_("Decision boundary"), x, y, (*series,), caption, readout, redraw)

    first, second = dataset.features
    return redraw(
        Axis.around(first, *(each.x for each in points)),
        Axis.around(second, *(each.y for each in points)),
    )


def threshold_score(moment: Moment) -> float:
    """The z at which the probability is the threshold."""
    threshold = np.clip([moment.run.settings.threshold], 1e-9, 1 - 1e-9)
    return float(moment.run.bowl.cost.loss.linked(threshold)[0])


def _places(x: Axis, y: Axis) -> tuple[Floats, Floats]:
    return np.linspace(x.low, x.high, _GRID), np.linspace(y.low, y.high, _GRID)


def _grid(dataset: Dataset, x: Axis, y: Axis) -> Floats:
    values = map(np.ravel, np.meshgrid(*_places(x, y)))
    return dataset.design.matrix(dict(zip(dataset.features, values, strict=True)))


def _lines(z: Floats, level: float, x: Axis, y: Axis, like: Series) -> list[Series]:
    """Where z is at this level, the longest stretch first. With none, the legend stays as it is."""
    from contourpy import contour_generator

    found = contour_generator(*_places(x, y), np.ma.masked_invalid(z)).lines(level)
    first, *rest = sorted(map(np.asarray, found), key=lambda line: -len(line)) or [np.empty((0, 2))]
    others = (replace(like, x=line[:, 0], y=line[:, 1], label="") for line in rest)
    return [replace(like, x=first[:, 0], y=first[:, 1]), *others]


def score_chart(moment: Moment, case: Case | None) -> Chart:
    """As θ improves, the two classes draw apart along z."""
    run, dataset, level = moment.run, moment.run.dataset, threshold_score(moment)
    points = scatter(moment, lambda X, y, rows: (moment.scores(X), y + spread_out(0 * y, rows) / 4))
    reach = [level - _LEAST_REACH, level + _LEAST_REACH, *np.ravel(points[0].x)]
    if run.has(Need.OPTIMUM):  # so that the frame holds still
        reach += [*dataset.plotted[0].X @ run.exact[1:] + run.exact[0]]
    marks = []
    if case:
        z = moment.scores(dataset.design.matrix({k: np.array([v]) for k, v in case.values.items()}))
        marks = [Series(z, [case.fitted], Mark.STAR, Ink.TEXT, _("new case"))]
    x = Axis.around(str(say("score z = Xθ")), reach, *(each.x for each in marks))
    along = np.union1d(np.linspace(x.low, x.high, 80), np.linspace(-6, 6, 49).clip(x.low, x.high))
    series = (
        Series([level, level], [-1, 2], Mark.DASHED, Ink.MUTED, _("threshold")),
        *by_class(points, dataset),
        Series(along, run.bowl.cost.loss.predict(along), Mark.LINE, run.number, _("model")),
        *marks,
    )
    y = Axis(dataset.response, -0.1, 1.1)
    return Chart(_("Classes along the score"), x, y, series, sampling_caption(dataset))
