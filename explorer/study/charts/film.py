"""A run as a sequence of scenes, whose axes hold still."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.messages import _, format_count, format_number
from explorer.progress import Progress
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Series
from explorer.study.charts.cost import cost_chart
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.plane import natural_pair, plane_of
from explorer.study.charts.surface import surface_chart
from explorer.study.charts.theta import paths_chart
from explorer.study.data.changes import about_changed_rows
from explorer.study.explain.coefficients import equation_at
from explorer.study.pace import frames
from explorer.study.run import Moment, Need, Run
from explorer.tables.table import Table

FRAMES = 60
THIRD_ASPECT = 1.9  # of the plotted area of the third chart
_EQUATION_LETTERS = 70
_WIDEST_FIT = 5  # times the last frame: a wild start must not flatten the end

Charts = Callable[[Moment], Sequence[Chart]]


@dataclass(frozen=True)
class Scene:
    charts: Sequence[Chart]
    equation: str
    figures: str


def usual_charts(moment: Moment) -> list[Chart]:
    if not moment.run.has(Need.SURFACE):
        return [fit_chart(moment), cost_chart(moment), paths_chart(moment)]
    plane = plane_of(moment.run, natural_pair(moment.run))
    surface = surface_chart(moment, plane, aspect=THIRD_ASPECT)
    return [fit_chart(moment), cost_chart(moment), surface]


def film(
    end: Moment, charts: Charts, progress: Progress, racers: Sequence[Run] = ()
) -> list[Scene]:
    """The scenes from the run's start to `end`, at the pace of its race with any `racers`."""
    moments, drawn = frames(end.run, FRAMES, end.epoch, racers), []
    for index, moment in enumerate(moments):
        progress(index / len(moments))
        drawn.append(charts(moment))
    fits, *others = zip(*drawn, strict=True)
    steadied = zip(_steady(fits, _WIDEST_FIT), *map(_steady, others), strict=True)
    return [_scene(moment, each, end) for moment, each in zip(moments, steadied, strict=True)]


def naming_changes(chart: Chart, table: Table) -> Chart:
    """The chart with any rows changed by hand in its caption, as a picture has no notes."""
    words = [chart.caption, *map(str, about_changed_rows(table))]
    return replace(chart, caption=" ".join(words).strip())


def still_series(charts: Sequence[Chart]) -> int:
    """How many of the first series, which lie beneath the rest, are the same in all these."""
    for place, each in enumerate(zip(*(chart.series for chart in charts), strict=False)):
        if each[0].tag or not all(_same(each[0], other) for other in each):
            return place
    return min(len(chart.series) for chart in charts)


def _same(one: Series, other: Series) -> bool:
    return all(
        callable(mine) or np.array_equal(mine, its)
        for mine, its in zip(vars(one).values(), vars(other).values(), strict=True)
    )


def _scene(moment: Moment, charts: Sequence[Chart], end: Moment) -> Scene:
    between = f"{format_count(moment.epoch)} → {format_count(moment.epoch + 1)}"
    figures = _(
        "Epoch {epoch} of {last}    J = {cost}",
        epoch=between if moment.glide else moment.epoch,
        last=end.epoch,
        cost=format_number(moment.run.bowl.cost(moment.theta), 5),
    )
    charts = [naming_changes(charts[0], moment.run.dataset.table), *charts[1:]]
    return Scene(charts, equation_at(moment, _EQUATION_LETTERS), figures)


def _steady(charts: Sequence[Chart], most: float = np.inf) -> list[Chart]:
    """The charts in one frame. It ignores any that is over `most` times as tall as the last."""
    heights = [chart.y.high - chart.y.low for chart in charts]
    near = [c.y for c, height in zip(charts, heights, strict=True) if height / most <= heights[-1]]
    x, y = _widest([chart.x for chart in charts]), _widest(near or [charts[-1].y])
    return [chart if (chart.x, chart.y) == (x, y) else chart.framed(x, y) for chart in charts]


def _widest(axes: Sequence[Axis]) -> Axis:
    alike = [axis for axis in axes if axis.scale is axes[-1].scale]
    return replace(axes[-1], low=min(a.low for a in alike), high=max(a.high for a in alike))
