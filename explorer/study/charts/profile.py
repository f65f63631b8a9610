"""How a case's prediction would move if one of its features did, or if time went on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, band, upright_line
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import sample_caption
from explorer.study.data.dataset import MOST_POINTS
from explorer.study.data.terms.calendar import spelled_dates
from explorer.study.predict.cases import Case, Field, completed, file_fields, predict_cases
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import Moment
from explorer.tables.options import Kind

_HISTORY, _FEWEST_STEPS = 6, 8  # times as much of the past is on show
_POINTS = 60
_BAND_OPACITY = 0.18
_DATE_POINTS = 400  # months and weekdays make steps


def profile_chart(
    model: TrainedModel, case: Case, asked: Sequence[Field], field: Field, target: Floats, ink: int
) -> Chart:
    """The prediction along one field. All profiles span the `target` range, so slopes compare."""
    now, dated = case.values[field.name], field.kind is Kind.DATE
    ends = min(field.low, now), max(field.high, now)
    at = np.linspace(*ends, _DATE_POINTS if dated else _POINTS)
    if field.levels:
        at = np.arange(float(len(field.levels)))
    still = np.repeat(np.array([*case.values.values()], dtype=float)[:, None], len(at), axis=1)
    values = dict(zip(case.values, still, strict=True))
    curves = predict_cases(model, completed(model, asked, values | {field.name: at}))[0]
    if field.levels:
        at, curves = np.repeat(at, 2) + np.tile([-0.35, 0.35], len(at)), np.repeat(curves, 2, 1)
    known, bounded = np.isfinite(curves[0]), np.isfinite(curves).all(axis=0)
    up = Axis.around("", target, case.prediction, [*filter(np.isfinite, case.interval or ())])
    mark = Mark.SEGMENTS if field.levels else Mark.LINE

    def tip(index: int) -> str:
        return f"{field.name} = {field.text(now)}: {format_number(case.prediction)}"

    series = [
        upright_line(now, up, Mark.DOTTED, Ink.MUTED),
        Series(at[known], curves[0, known], mark, ink),
        Series([now], [case.prediction], Mark.HANDLE, ink, tip=tip, handle="case"),
    ]
    x, (low, high) = at[bounded], curves[1:, bounded]
    if bounded.any() and field.levels:
        corners = np.where(np.arange(len(x)) % 2, high, low)
        series.insert(0, Series(x, corners, Mark.BOXES, Ink.POINTS, opacity=_BAND_OPACITY))
    elif bounded.any():
        series.insert(0, band(x, low, high, Ink.POINTS, _BAND_OPACITY))
    across = Axis.around("", at, scale=Scale.DAYS if dated else Scale.LINEAR, levels=field.levels)
    return Chart(field.name, across, up, series)


def forecast_chart(moment: Moment, model: TrainedModel, ahead: Floats) -> Chart:
    """The series, and its prediction at these later dates. It opens on the recent part."""
    dataset, (field,), ink = moment.run.dataset, file_fields(model), moment.run.number
    dates, rows = dataset.table.column(field.name).values, np.flatnonzero(~dataset.left_out)
    rows = rows[~np.isnan(dates[rows])]
    last = dates[rows].max()
    start = last - _HISTORY * max(ahead[-1] - last, _FEWEST_STEPS * (ahead[0] - last))
    if (total := len(rows)) > MOST_POINTS:
        total = len(rows := rows[dates[rows] >= start])
        rows = np.random.default_rng(0).choice(rows, min(total, MOST_POINTS), replace=False)
    x, y = dates[rows], model.design.to_own_units(dataset.train.rows.y[rows])
    at = np.append(np.unique(x), ahead)
    curves = predict_cases(model, completed(model, [field], {field.name: at}))[0]
    past, future = (np.isfinite(curves[0]) & part for part in (at <= last, at > last))
    bounded, (made, low, high) = future & np.isfinite(curves).all(axis=0), curves

    def tip(index: int) -> str:
        return f"{spelled_dates(at[future])[index]}: {format_number(made[future][index])}"

    interval = band(at[bounded], low[bounded], high[bounded], Ink.POINTS, _BAND_OPACITY)
    mark = Mark.LINE if future.sum() > 1 else Mark.DOT
    series = [
        replace(interval, label=_("95% interval")),
        Series(x, y, Mark.POINTS, Ink.POINTS, _("actual"), 0.6, rows=rows),
        Series(at[past], made[past], Mark.THIN, ink, _("model")),
        Series(at[future], made[future], mark, ink + 1, _("next dates"), tip=tip),
    ]
    series = [each for each in series if np.size(each.x)]
    label = model.design.response(model.target)
    across = Axis.around(field.name, x[x >= start], ahead, scale=Scale.DAYS)
    up = Axis.around(label, y[x >= start], made[future], curves[:, bounded])
    return Chart(_("Forecast"), across, up, series, sample_caption(len(rows), total))
