"""A threshold across the two classes' probabilities, and its place on the ROC curve."""

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.classes import LOOKS
from explorer.study.charts.palette import Ink
from explorer.study.explain.decisions import Decisions

THRESHOLD = "threshold"
_BINS = np.linspace(0, 1, 26)
_MOST_CORNERS = 400


def threshold_chart(decisions: Decisions, threshold: float) -> Chart:
    """The positive class rises from the axis, and the other hangs below it."""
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
        Series([threshold] * 2, [y.low, y.high], Mark.LINE, Ink.TEXT, _("threshold")),
        Series([threshold], [0], Mark.HANDLE, 1, tip=lambda index: tip, handle=THRESHOLD),
    ]
    x = Axis.around(decisions.dataset.response, [0, 1])
    return Chart(_("Threshold"), x, y, (*series,), str(decisions.basis))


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
    across, up = (
        Axis.around(_("false positive rate"), [0, 1]),
        Axis.around(_("true positive rate"), [0, 1]),
    )
    return Chart(_("ROC curve"), across, up, series, str(decisions.basis))
