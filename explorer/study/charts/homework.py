"""What a student's program printed, drawn over the right loop."""

from dataclasses import replace

import numpy as np

from explorer.messages import _, say
from explorer.model.objective import Objective
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.cost import epoch_axis
from explorer.study.charts.palette import Ink
from explorer.study.homework.diagnosis import Diagnosis

_MOST_POINTS, _WIDE = 150, 100  # and the ratio past which J needs a log axis


@np.errstate(all="ignore")
def homework_chart(found: Diagnosis) -> Chart:
    """J or, where none was printed, each θ."""
    (costs, thetas), replay = found.ours.trace.parts, found.ours
    cost = Objective.many if costs else None
    _agreement, printed, lag = replay.closest(costs or thetas, cost)
    series: list[Series] = []
    for place in np.unique(printed.places):
        part = printed[np.flatnonzero(printed.places == place)]
        part = part[np.unique(np.linspace(0, len(part) - 1, _MOST_POINTS).astype(int))]
        ours = replay.values(part, lag, cost)
        lines = (ours, Mark.LINE, _("ours")), (part.values, Mark.POINTS, _("yours"))
        for ink, (drawn, mark, name) in enumerate(lines, 1):
            finite, label = np.isfinite(drawn), name if len(series) < 2 else ""
            series.append(Series(part.epochs[finite], drawn[finite], mark, ink, label))
    values = np.concatenate([np.ravel(each.y) for each in series])
    values = values if values.size else np.zeros(1)
    log = bool(costs and 0 < _WIDE * values.min() < values.max())
    title = _("cost J (log)") if log else _("cost J") if costs else _("θ")
    y = Axis.around(title, values, scale=Scale.LOG if log else Scale.LINEAR)
    if (epoch := found.epoch) is not None:
        line = Series([epoch] * 2, [y.true_value(0), y.true_value(1)], Mark.DASHED, Ink.TEXT)
        series.append(replace(line, label=str(say("departs at epoch {epoch}", epoch=epoch))))
    x = epoch_axis(max(1, int(printed.epochs[-1])), log=False)
    return Chart(_("Your numbers and ours"), x, y, tuple(series))
