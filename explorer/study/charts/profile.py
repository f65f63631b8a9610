"""How a case's prediction would move if one of its features did."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import format_number
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.predict.fields import Field
from explorer.study.predict.prediction import Case, predict_cases
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import Kind

_POINTS = 60
_DATE_POINTS = 400  # months and weekdays make steps


def profile_chart(model: TrainedModel, case: Case, field: Field, target: Floats, ink: int) -> Chart:
    """`target` is its usual range. All of the profiles share it, so their slopes compare."""
    now, dated = case.values[field.name], field.kind is Kind.DATE
    ends = min(field.low, now), max(field.high, now)
    at = np.linspace(*ends, _DATE_POINTS if dated else _POINTS)
    if field.levels:
        at = np.arange(float(len(field.levels)))
    still = np.repeat(np.array([*case.values.values()], dtype=float)[:, None], len(at), axis=1)
    values = dict(zip(case.values, still, strict=True))
    curves = predict_cases(model, values | {field.name: at})[0]
    if field.levels:
        at, curves = np.repeat(at, 2) + np.tile([-0.35, 0.35], len(at)), np.repeat(curves, 2, 1)
    known, bounded = np.isfinite(curves[0]), np.isfinite(curves).all(axis=0)
    up = Axis.around("", target, case.prediction, [*filter(np.isfinite, case.interval or ())])
    mark = Mark.SEGMENTS if field.levels else Mark.LINE

    def tip(index: int) -> str:
        return f"{field.name} = {field.text(now)}: {format_number(case.prediction)}"

    series = [
        Series([now, now], [up.low, up.high], Mark.DOTTED, Ink.MUTED),
        Series(at[known], curves[0, known], mark, ink),
        Series([now], [case.prediction], Mark.HANDLE, ink, tip=tip, handle="case"),
    ]
    if bounded.any():
        series.insert(
            0,
            _band(at[bounded], curves[1, bounded], curves[2, bounded], stepped=bool(field.levels)),
        )
    across = Axis.around("", at, scale=Scale.DAYS if dated else Scale.LINEAR)
    return Chart(field.name, replace(across, levels=field.levels), up, tuple(series))


def _band(at: Floats, low: Floats, high: Floats, stepped: bool) -> Series:
    if stepped:
        corners = np.where(np.arange(len(at)) % 2, high, low)
        return Series(at, corners, Mark.BOXES, Ink.POINTS, opacity=0.18)
    outline = np.append(at, at[::-1]), np.append(low, high[::-1])
    return Series(*outline, Mark.AREA, Ink.POINTS, opacity=0.18)
