"""Training and validated errors against the degree or the rows, and models' differences."""

from collections.abc import Callable

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, all_x, notice_chart
from explorer.study.charts.palette import Ink
from explorer.study.data.dataset import Dataset
from explorer.study.selection.bias_variance import ErrorsByDegree, ErrorsByRows
from explorer.study.selection.comparison import Comparison, worded

VALIDATED = 2  # an ink
_TALLEST = 3  # times the least validated error, or the target's spread if that is more


def error_curves(
    x: Floats, training: Floats, validated: Floats, name: Callable[[int], str]
) -> list[Series]:
    """The two errors' curves. `name` words the x at an index, for their tips."""

    def tip(at: int) -> str:
        fitted, unseen = format_number(training[at], 4), format_number(validated[at], 4)
        words = {"place": name(at), "training": fitted, "validated": unseen}
        if not np.isfinite(validated[at]):
            return _("{place}: {training} in training, and no validated error", **words)
        return _("{place}: {training} in training, {validated} validated", **words)

    return [
        Series(x, training, Mark.DASHED, Ink.TEXT, _("training"), tip=tip),
        Series(x, validated, Mark.LINE, VALIDATED, _("validated"), tip=tip),
    ]


def _with_points(curves: list[Series]) -> list[Series]:
    return curves + [Series(each.x, each.y, Mark.POINTS, each.ink) for each in curves]


def error_axis(dataset: Dataset, training: Floats, validated: Floats) -> Axis:
    """The errors' axis. One that has exploded leaves by the top, not to flatten the rest."""
    loss = dataset.design.loss
    spread = loss.judged((2 * dataset.problem.flat_cost) ** 0.5)
    least = float(validated.min())
    tallest = max(_TALLEST * least if least < np.inf else 0.0, 1.1 * spread)
    errors = np.fmin(np.append(training, validated), tallest)
    unit = f" ({dataset.response})" * loss.judge.in_units
    return Axis.around(f"{loss.judge.title}{unit}", errors)


def degree_chart(found: ErrorsByDegree) -> Chart:
    degrees, now = np.arange(1.0, len(found.validated) + 1), found.dataset.selection.degree
    errors = found.training, found.validated
    curves = error_curves(degrees, *errors, lambda at: _("degree {degree}", degree=at + 1))
    chosen = Series([now], [found.validated[now - 1]], Mark.RING, Ink.TEXT, _("now chosen"))
    series = [*_with_points(curves), chosen]
    x = Axis(_("Degree"), 0.5, len(degrees) + 0.5, Scale.EPOCHS)
    return Chart(_("Error against degree"), x, error_axis(found.dataset, *errors), series)


def learning_chart(found: ErrorsByRows) -> Chart:
    rows, errors = found.curve.rows, (found.training, found.validated)
    curves = error_curves(rows, *errors, lambda at: _("{rows} rows", rows=round(rows[at])))
    x = Axis.around(_("training rows (log scale)"), rows, scale=Scale.LOG)
    y = error_axis(found.dataset, *errors)
    return Chart(_("Error against rows"), x, y, _with_points(curves))


def difference_chart(comparison: Comparison) -> Chart:
    """A line for each model that can be compared, from the top down as the table lists them."""
    title = _("Difference from the model now chosen")
    found = [(entry, comparison.standings[entry.model]) for entry in comparison.in_order[::-1]]
    found = [(entry, standing) for entry, standing in found if not standing.objection]
    if len(found) < 2:
        return notice_chart(title, _("There is no other model to compare."))
    series = [Series([0, 0], [-1, len(found)], Mark.DOTTED, Ink.TEXT)]
    for place, (entry, standing) in enumerate(found):
        gap, words = standing.difference, f"{entry.title}: {worded(standing)}"
        value, margin = (gap.value, gap.margin) if gap else (0.0, 0.0)
        ink = entry.run.number if entry.trained else Ink.TEXT
        series += [
            Series([value - margin, value + margin], [place, place], Mark.LINE, ink),
            Series([value], [place], Mark.DOT, ink, tip=(words,).__getitem__),
        ]
    label = _("difference in validated error ({target})", target=comparison.target)
    x = Axis.around(label, all_x(series))
    y = Axis("", -0.6, len(found) - 0.4, levels=tuple(entry.title for entry, _standing in found))
    caption = _("Left is better. A 95% interval that crosses the dotted line is no clear lead.")
    return Chart(title, x, y, series, caption)
