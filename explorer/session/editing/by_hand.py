"""Moving θ and the table's points by hand.

A θ that is placed is the start of the next run, so it is undone and saved as a setting is.
"""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, _, say
from explorer.session.core import edits
from explorer.session.study import OpenStudy
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Series, Spot
from explorer.study.charts.classes import LOOKS, has_boundary
from explorer.study.charts.handles import POINT, rounded
from explorer.study.data import changes
from explorer.study.data.dataset import MOST_POINTS, Dataset
from explorer.study.data.formulas.parser import lineage
from explorer.study.data.sketch import Sketch
from explorer.study.explain.verdict import Fix, Tone, Verdict
from explorer.study.run import Moment
from explorer.tables.options import Kind
from explorer.tables.table import Table

_GESTURE = "hand"
_FARTHEST = 1e100
_REACH = 1.6  # of a slider, as a multiple of what its θ may need


def place(study: OpenStudy, moment: Moment, theta: Floats) -> None:
    """Start the next run at `theta`, a θ of the `moment` that was on show at the drag's start."""
    run, start = moment.run, np.where(moment.run.bowl.free, theta, 0.0)
    if not (np.abs(start) < _FARTHEST).all():
        return
    study.playback.stop()
    study.typos.clear()
    settings = replace(run.settings, start=tuple(start.tolist()))
    study.edit(edits.use, run.dataset.selection, settings, gesture=_GESTURE)
    study.hand_moved()
    lowest, cost = run.bowl.lowest_cost, run.bowl.cost(start)
    bests = study.view.bests_by_hand
    study.look(by_hand=True, bests_by_hand={**bests, lowest: min(cost, bests.get(lowest, cost))})


def place_one(study: OpenStudy, index: int, value: float) -> None:
    if moment := study.drawn:
        place(study, moment, np.where(np.arange(len(moment.theta)) == index, value, moment.theta))


def reach(moment: Moment, index: int) -> float:
    """How far each way from 0 a θ's slider goes: a round number that hides the answer."""
    run = moment.run
    spread = run.bowl.deviations[index] if index else 1.0
    needed = max(abs(run.optimum[index]), run.bowl.yardstick / spread if spread else 1.0)
    decade = 10.0 ** math.floor(math.log10(_REACH * needed))
    return next(decade * digit for digit in (1, 2, 5, 10) if decade * digit >= _REACH * needed)


def hand_verdict(study: OpenStudy) -> Verdict | None:
    hand, best = study.hand, study.best_by_hand
    if hand is None:
        return None
    lowest = hand.run.bowl.lowest_cost
    score = say("J* = {lowest} is the lowest there is.", lowest=lowest)
    if best is not None:
        score = say("Your best J is {best}, against J* = {lowest}.", best=best, lowest=lowest)
    descend = Fix(say("Descend from here"), hand.run.settings)
    return Verdict(Tone.NEUTRAL, say("θ is placed by hand."), score, descend)


def class_names(study: OpenStudy) -> tuple[str, ...]:
    """The target's two levels, if it has them: first that of y = 0."""
    if (dataset := study.preparation.dataset) and dataset.design.negative is not None:
        return dataset.design.class_names
    levels = study.document.table.column(study.document.selection.target).levels
    return levels if len(levels) == 2 else ()


def bare_chart(study: OpenStudy) -> Chart | None:
    """The points alone, where they are too few to fit, or all of one class."""
    table, selection = study.document.table, study.document.selection
    target, classes = table.column(selection.target), class_names(study)
    names = selection.features if classes else (*selection.features, target.name)
    drawable = [table.column(name).kind for name in names] == [Kind.NUMBER] * 2
    few = not target.low < target.high if classes else table.row_count < 2
    if changes.new_columns(table) or not (drawable and few):
        return None
    x, y = map(table.column, names)
    rows = np.flatnonzero(~np.isnan(x.values + y.values))[:MOST_POINTS]
    first = [changes.as_read(table).columns[table.names.index(name)] for name in names]
    across, up = (Axis.around(name, [c.low, c.high]) for name, c in zip(names, first, strict=True))
    look = LOOKS[bool(classes) and target.low == 1]
    return Chart(_("Fit"), across, up, (Series(x.values[rows], y.values[rows], *look, rows=rows),))


def drag_point(study: OpenStudy, start: Spot, feature: str | None) -> Callable[[Spot], None] | None:
    """Begin to drag a row's point. `feature` is on the horizontal axis, or else the target."""
    row, dataset = start.row, study.preparation.dataset
    if row is None or dataset is None or dataset.left_out[row]:
        return None
    if not (moving := _cells(dataset, start, start, feature)):
        return None
    changes.check_editable(dataset.table, [*moving])
    sketch = Sketch(dataset, row, moving.keys() - {dataset.selection.target})
    study.playback.stop()

    def move(to: Spot) -> None:
        with contextlib.suppress(UserError):  # it stays at the last place where it could be
            moved = sketch.moved(_cells(dataset, start, to, feature))
            study.preparation.show_sketch(sketch, moved)
            study.hand_moved()

    return move


def drop_point(study: OpenStudy) -> None:
    if sketch := study.preparation.sketch:
        study.preparation.sketch = None
        _change_table(study, changes.with_cells(study.document.table, sketch.row, sketch.cells))


def add_point(study: OpenStudy, spot: Spot, feature: str | None) -> None:
    """Add a row at this spot. Its other columns are those of the nearest point."""
    table, dataset, chart = study.document.table, study.preparation.dataset, spot.chart
    if dataset is None:
        if study.preparation.pending or not bare_chart(study):
            return
        x, y = rounded(spot.x, chart.x, spot.across), rounded(spot.y, chart.y, spot.up)
        cells = {chart.x.label: x, chart.y.label: y}
    elif not any(series.handle == POINT and np.size(series.x) for series in chart.series):
        return  # it was drawn before there were points to edit
    else:
        twin = _nearest(spot)
        used = lineage(changes.new_columns(table), dataset.selection.columns)
        own = {
            n: table.column(n).values for n in used if n not in changes.changes_of(table).formulas
        }
        cells = {name: float(values[twin.row]) for name, values in own.items()}
        if not (placed := _cells(dataset, twin, spot, feature)):
            return
        cells |= placed
    if names := class_names(study):
        target = table.column(study.document.selection.target)
        level = names[int(spot.y > 0.5) if dataset and feature else study.view.point_class]
        cells[target.name] = target.levels.index(level) if target.levels else float(level)
    known = {name: value for name, value in cells.items() if np.isfinite(value)}
    _change_table(study, changes.with_cells(table, None, known))


def delete_points(study: OpenStudy, spot: Spot) -> None:
    """Delete the row at this spot, or else the selected rows."""
    if rows := study.view.selected_rows if spot.row is None else {spot.row}:
        study.select_rows()
        _change_table(study, changes.without_rows(study.document.table, rows))


def _change_table(study: OpenStudy, table: Table) -> None:
    study.playback.stop()
    study.edit(edits.use_table, table)
    study.look(by_hand=True)
    study.preparation.wait(study.document)  # or a quick second click would find no dataset


def _nearest(spot: Spot) -> Spot:
    series = max((s for s in spot.chart.series if s.handle == POINT), key=lambda s: np.size(s.x))
    across, up = spot.chart.places(series)
    away = np.abs(across - spot.across) * (1e3 if spot.chart.x.levels else 1) + np.abs(up - spot.up)
    return replace(spot, series=series, index=int(away.argmin()))


def _cells(dataset: Dataset, start: Spot, to: Spot, feature: str | None) -> dict[str, float]:
    """What the row at `start` must hold to be drawn at `to`."""
    chart, cells = to.chart, {}
    if dataset.design.loss.classes:  # a point moves, and keeps its class
        names = dataset.features if not feature and has_boundary(dataset) else [feature]
        axes = zip(names, (chart.x, chart.y), (to.across, to.up), strict=False)
        return {n: rounded(a.value_at(at), a, at) for n, a, at in axes if n and not a.levels}
    y, axis, place = to.x, chart.x, to.across
    if feature and start.series:
        # The other features' effects were taken off this point, and go back on.
        drawn = float(np.ravel(start.series.y)[start.index])
        y, axis, place = to.y + float(dataset.train.rows.y[start.row]) - drawn, chart.y, to.up
        if not chart.x.levels:
            x = rounded(chart.x.value_at(to.across), chart.x, to.across)
            cells[feature] = round(x) if chart.x.scale is Scale.DAYS else x
    own = dataset.design.to_own_units(np.array([rounded(y, axis, place)]))
    return cells | {dataset.selection.target: float(own[0])}
