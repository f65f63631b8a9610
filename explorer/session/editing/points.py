"""Dragging, adding and deleting the table's points, on the fit."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.messages import UserError, _
from explorer.session.core import edits
from explorer.session.study import OpenStudy
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, Spot
from explorer.study.charts.handles import POINT, rounded
from explorer.study.charts.palette import Ink
from explorer.study.data import changes
from explorer.study.data.dataset import Dataset
from explorer.study.data.formulas.parser import lineage
from explorer.study.data.sketch import Sketch
from explorer.tables.options import Kind
from explorer.tables.table import Table


def bare_chart(study: OpenStudy) -> Chart | None:
    """The points alone, where they are too few to fit."""
    table, selection = study.document.table, study.document.selection
    names = [*selection.features, selection.target]
    if (
        changes.new_columns(table)
        or len(names) != 2
        or table.row_count > 1
        or table.column(names[0]).kind is not Kind.NUMBER
    ):
        return None
    x, y = map(table.column, names)
    rows = np.flatnonzero(~np.isnan(x.values + y.values))
    first = [changes.as_read(table).columns[table.names.index(name)] for name in names]
    across, up = (Axis.around(name, [c.low, c.high]) for name, c in zip(names, first, strict=True))
    points = Series(x.values[rows], y.values[rows], Mark.POINTS, Ink.POINTS, rows=rows)
    return Chart(_("Fit"), across, up, (points,))


def drag_point(study: OpenStudy, start: Spot, feature: str | None) -> Callable[[Spot], None] | None:
    """Begin to drag a row's point. `feature` is on the horizontal axis, or else the target."""
    row, dataset = start.row, study.preparation.dataset
    if row is None or dataset is None or dataset.left_out[row]:
        return None
    changes.check_editable(dataset.table, [feature, dataset.selection.target])
    sketch = Sketch(dataset, row, None if start.chart.x.levels else feature)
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
        _change(study, changes.with_cells(study.document.table, sketch.row, sketch.cells))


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
        cells |= _cells(dataset, twin, spot, feature)
    known = {name: value for name, value in cells.items() if np.isfinite(value)}
    _change(study, changes.with_cells(table, None, known))


def delete_points(study: OpenStudy, spot: Spot) -> None:
    """Delete the row at this spot, or else the selected rows."""
    if rows := study.view.selected_rows if spot.row is None else {spot.row}:
        study.look(selected_rows=frozenset(), marked_row=None)
        _change(study, changes.without_rows(study.document.table, rows))


def _change(study: OpenStudy, table: Table) -> None:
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
    y, axis, place = to.x, chart.x, to.across
    if feature and start.series:
        # The other features' effects were taken off this point, and go back on.
        drawn = float(np.ravel(start.series.y)[start.index])
        y, axis, place = to.y + float(dataset.train.rows.y[start.row]) - drawn, chart.y, to.up
        if not chart.x.levels:
            x = rounded(chart.x.true_value(to.across), chart.x, to.across)
            cells[feature] = round(x) if chart.x.scale is Scale.DAYS else x
    own = dataset.design.to_own_units(np.array([rounded(y, axis, place)]))
    return cells | {dataset.selection.target: float(own[0])}
