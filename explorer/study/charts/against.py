"""One column of a table against another, before any model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import _, say
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import greyed, point_opacity, spread_out, with_extremes_caption
from explorer.study.data.profile import cell
from explorer.study.data.sampling import MOST_POINTS, extremes
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_MOST_IN_BOXES = 200_000


def against_chart(
    table: Table, target: str, name: str, unwanted: Flags | None = None, most_levels: int = 12
) -> Chart | None:
    """None where no row that it looked at has both. The `unwanted` rows are greyed.

    Categories lie down the side, where each has room for its name.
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
    if column.levels:
        x = spread_out(x, rows)

    def tips(rows: Ints) -> Callable[[int], str]:
        def tip(index: int) -> str:
            row = int(rows[index])
            values = f"{name} = {cell(column, row)}; {target} = {cell(up, row)}"
            return str(say("Line {line}: {values}", line=str(table.lines[row]), values=values))

        return tip

    grey = np.zeros(len(rows), dtype=bool) if unwanted is None else unwanted[rows]
    kept, opacity = rows[~grey], point_opacity(len(rows))
    series = [
        Series(x[~grey], y[~grey], Mark.POINTS, Ink.POINTS, "", opacity, tip=tips(kept), rows=kept)
    ]
    if grey.any():
        series.insert(0, greyed(x[grey], y[grey], rows[grey], tips(rows[grey])))
    across = Axis.around(name, x, scale=Scale.DAYS if column.kind is Kind.DATE else Scale.LINEAR)
    caption = with_extremes_caption(size, table.row_count) if size < table.row_count else ""
    if len(rows) < size and column is whole:
        caption = " ".join([caption, _("Rows with a gap in either are not drawn.")]).strip()
    title = say("{target} against {name}", target=target, name=name)
    series, along = [each for each in series if np.size(each.x)], Axis.around(target, y)
    along = replace(along, levels=up.levels)
    if not column.levels:
        return Chart(str(title), across, along, (*series,), caption)
    series = [replace(each, x=each.y, y=each.x, opacity=each.opacity / 2) for each in series]
    if len(np.unique(y)) > 2 and not up.levels:
        step = -(-table.row_count // _MOST_IN_BOXES)
        series += _boxes(
            column.values[::step],
            up.values[::step],
            unwanted if unwanted is None else unwanted[::step],
        )
        caption += " " + _("The boxes are from an even sample.") * (step > 1)
    if column is not whole:
        words = {"shown": most_levels, "all": len(whole.levels)}
        caption = str(say("The {shown} commonest of {all} categories.", **words)) + " " + caption
    down = Axis(name, -0.6, len(column.levels) - 0.4, levels=column.levels)
    return Chart(str(title), along, down, (*series,), caption.strip())


def _commonest(column: Column, count: int) -> Column:
    """With gaps in place of its other categories."""
    codes = np.fmin(column.values, len(column.levels)).astype(np.intp)
    counts = np.bincount(codes, minlength=len(column.levels) + 1)
    kept, places = (
        np.sort(np.argsort(-counts[:-1], kind="stable")[:count]),
        np.full(len(counts), np.nan),
    )
    places[kept] = np.arange(count)
    return replace(column, values=places[codes], levels=tuple(column.levels[at] for at in kept))


def _boxes(codes: Floats, values: Floats, unwanted: Flags | None) -> list[Series]:
    """Tukey's: the quartiles, and whiskers to the last values within 1.5 boxes of them."""
    known = ~np.isnan(codes + values) & (True if unwanted is None else ~unwanted)
    boxes, lines = [], []
    for at in np.unique(codes[known]):
        own = values[known & (codes == at)]
        low, median, high = np.quantile(own, [0.25, 0.5, 0.75])
        near = own[np.abs(own - (low + high) / 2) <= 2 * (high - low)]
        boxes += [(low, at - 0.35), (high, at + 0.35)]
        lines += [(median, at - 0.35), (median, at + 0.35), (near.min(initial=low), at), (low, at)]
        lines += [(high, at), (near.max(initial=high), at)]
    (x, y), (ends, heights) = (np.reshape(each, (-1, 2)).T for each in (boxes, lines))
    middle = Series(x, y, Mark.BOXES, 1, _("middle half"), 0.3)
    return [middle, Series(ends, heights, Mark.SEGMENTS, Ink.TEXT, _("median"))] if boxes else []
