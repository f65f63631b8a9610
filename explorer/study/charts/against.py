"""One column of a table against another, before any model."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import _
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import greyed, point_opacity, spread_out, with_extremes_caption
from explorer.study.data.dataset import MOST_POINTS, extremes
from explorer.study.data.profile import cell
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_MOST_IN_BOXES = 200_000


def against_chart(
    table: Table, target: str, name: str, unwanted: Flags | None = None, most_levels: int = 12
) -> Chart | None:
    """The target against one column, or None where no sampled row has both.

    The `unwanted` rows are greyed. Categories lie down the side, where each has room for its name.
    """
    whole, up = table.column(name), table.column(target)
    column = _commonest(whole, most_levels) if len(whole.levels) > most_levels else whole
    size = min(MOST_POINTS, table.row_count)
    drawn = np.random.default_rng(0).choice(table.row_count, size, replace=False)
    if size < table.row_count:
        drawn = np.append(drawn, np.unique(extremes([column.values, up.values], drawn)))
        size = len(drawn)
    rows = drawn[~np.isnan(column.values[drawn]) & ~np.isnan(up.values[drawn])]
    if not len(rows):
        return None
    x, y = column.values[rows], up.values[rows]
    two = len(np.unique(y)) == 2
    if column.levels or (two and not (x % 1).any() and column.kind is Kind.NUMBER):
        x = spread_out(x, rows)
    if two:  # or the rows would pile up on a few dots
        y = y + spread_out(0 * y, rows**2) * np.ptp(y) / 3

    def tip(index: int) -> str:
        row = int(rows[index])
        values = f"{name} = {cell(column, row)}; {target} = {cell(up, row)}"
        return _("Line {line}: {values}", line=str(table.lines[row]), values=values)

    grey = np.zeros(len(rows), dtype=bool) if unwanted is None else unwanted[rows]
    points = Series(x, y, Mark.POINTS, Ink.POINTS, "", point_opacity(len(rows)), tip=tip, rows=rows)
    series = [each for each in (greyed(points.only(grey)), points.only(~grey)) if np.size(each.x)]
    caption = with_extremes_caption(size, table.row_count)
    if len(rows) < size and column is whole:
        caption = (caption + " " + _("Rows with a gap in either are not drawn.")).strip()
    title = _("{target} against {name}", target=target, name=name)
    along = Axis.around(target, y, levels=up.levels)
    if not column.levels:
        scale = Scale.DAYS if column.kind is Kind.DATE else Scale.LINEAR
        return Chart(title, Axis.around(name, x, scale=scale), along, series, caption)
    series = [replace(each, x=each.y, y=each.x, opacity=each.opacity / 2) for each in series]
    if np.ptp(y) and not (two or up.levels):
        step = -(-table.row_count // _MOST_IN_BOXES)
        values = up.values if unwanted is None else np.where(unwanted, np.nan, up.values)
        series += _boxes(column.values[::step], values[::step])
        caption += " " + _("The boxes are from an even sample.") * (step > 1)
    if column is not whole:
        words = {"shown": most_levels, "all": len(whole.levels)}
        caption = _("The {shown} commonest of {all} categories.", **words) + " " + caption
    down = Axis(name, -0.6, len(column.levels) - 0.4, levels=column.levels)
    return Chart(title, along, down, series, caption.strip())


def _commonest(column: Column, count: int) -> Column:
    """The column with only its commonest categories, and gaps in place of the others."""
    codes = np.fmin(column.values, len(column.levels)).astype(np.intp)
    counts = np.bincount(codes, minlength=len(column.levels) + 1)
    kept = np.sort(np.argsort(-counts[:-1], kind="stable")[:count])
    places = np.full(len(counts), np.nan)
    places[kept] = np.arange(count)
    return replace(column, values=places[codes], levels=tuple(column.levels[at] for at in kept))


def _boxes(codes: Floats, values: Floats) -> list[Series]:
    """Tukey's boxes: the quartiles, and whiskers to the last values within 1.5 boxes of them."""
    known = ~np.isnan(codes + values)
    boxes, lines = [], []
    for at in np.unique(codes[known]):
        own = values[known & (codes == at)]
        low, median, high = np.quantile(own, [0.25, 0.5, 0.75])
        near = own[np.abs(own - (low + high) / 2) <= 2 * (high - low)]
        boxes += [(low, at - 0.35), (high, at + 0.35)]
        lines += [(median, at - 0.35), (median, at + 0.35), (near.min(initial=low), at), (low, at)]
        lines += [(high, at), (near.max(initial=high), at)]
    middle = Series.of(boxes, Mark.BOXES, 1, _("middle half"), opacity=0.3)
    return [middle, Series.of(lines, Mark.SEGMENTS, Ink.TEXT, _("median"))] if boxes else []
