"""One column of a table against another, before any model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.arrays import Flags, Ints
from explorer.messages import _, say
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import greyed, point_opacity, spread_out, with_extremes_caption
from explorer.study.data.profile import cell
from explorer.study.data.sampling import MOST_POINTS, extremes
from explorer.tables.options import Kind
from explorer.tables.table import Table


def against_chart(
    table: Table, target: str, name: str, unwanted: Flags | None = None
) -> Chart | None:
    """None where no row that it looked at has both. The `unwanted` rows are greyed."""
    column, up = table.column(name), table.column(target)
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
    if len(rows) < size:
        caption = " ".join([caption, _("Rows with a gap in either are not drawn.")]).strip()
    title = say("{target} against {name}", target=target, name=name)
    axes = replace(across, levels=column.levels), Axis.around(target, y)
    return Chart(str(title), *axes, tuple(each for each in series if np.size(each.x)), caption)
