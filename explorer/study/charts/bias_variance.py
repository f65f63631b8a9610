"""The errors against the degree and the rows, and how far each model is from the chosen one."""

import numpy as np

from explorer.messages import _, say
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, notice_chart
from explorer.study.charts.errors import VALIDATED, error_axis, error_curves
from explorer.study.charts.palette import Ink
from explorer.study.selection.bias_variance import ErrorsByDegree, ErrorsByRows
from explorer.study.selection.comparison import Comparison, worded


def degree_chart(found: ErrorsByDegree) -> Chart:
    degrees, now = np.arange(1.0, len(found.validated) + 1), found.dataset.selection.degree
    errors = found.training, found.validated
    series = (
        *error_curves(degrees, *errors, lambda at: say("degree {degree}", degree=at + 1)),
        Series(degrees, found.training, Mark.POINTS, Ink.TEXT),
        Series(degrees, found.validated, Mark.POINTS, VALIDATED),
        Series([now], [found.validated[now - 1]], Mark.RING, Ink.TEXT, _("now chosen")),
    )
    x = Axis(_("Degree"), 0.5, len(degrees) + 0.5, Scale.EPOCHS)
    return Chart(_("Error against degree"), x, error_axis(found.dataset, *errors), series)


def learning_chart(found: ErrorsByRows) -> Chart:
    rows, errors = found.curve.rows, (found.training, found.validated)
    series = (
        *error_curves(rows, *errors, lambda at: say("{rows} rows", rows=round(rows[at]))),
        Series(rows, found.training, Mark.POINTS, Ink.TEXT),
        Series(rows, found.validated, Mark.POINTS, VALIDATED),
    )
    x = Axis.around(_("training rows (log scale)"), rows, scale=Scale.LOG)
    return Chart(_("Error against rows"), x, error_axis(found.dataset, *errors), series)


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
    label = say("difference in validated error ({target})", target=comparison.target)
    x = Axis.around(str(label), *(each.x for each in series))
    y = Axis("", -0.6, len(found) - 0.4, levels=tuple(entry.title for entry, _standing in found))
    caption = _("Left is better. A 95% interval that crosses the dotted line is no clear lead.")
    return Chart(title, x, y, (*series,), caption)
