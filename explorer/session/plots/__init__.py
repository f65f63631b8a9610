"""The plots of the Descent workspace. To add one, write its class and list it here."""

from explorer.session.plots.base import Plot
from explorer.session.plots.fit import FitPlot
from explorer.session.plots.progress import (
    CostPlot,
    PathsPlot,
    ResidualsPlot,
    TangentPlot,
    TuningMapPlot,
)
from explorer.session.plots.surface import SCALING_PLOTS, BowlPlot, SurfacePlot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.film import THIRD_ASPECT, Charts, usual_charts
from explorer.study.run import Moment

# Those on offer as the Descent workspace's third view.
THIRD_PLOTS: tuple[Plot, ...] = (
    SurfacePlot(),
    BowlPlot(),
    TangentPlot(),
    TuningMapPlot(),
    PathsPlot(),
    ResidualsPlot(),
)
DESCENT_PLOTS = {plot.key: plot for plot in (FitPlot(), CostPlot(), *THIRD_PLOTS, *SCALING_PLOTS)}


def third_on_show(study: OpenStudy) -> str:
    """The user's choice of third view or, where that does not apply, the first plot that does."""
    chosen = DESCENT_PLOTS.get(study.view.third)
    if chosen is None or chosen.applies(study):
        return study.view.third
    return next(plot.key for plot in THIRD_PLOTS if plot.applies(study))


def animated_charts(study: OpenStudy) -> Charts:
    """The three plots with their options and zooms as they are now, for a worker to draw."""
    keys = "fit", "cost", study.view.third if study.view.third in DESCENT_PLOTS else "surface"
    still = study.still()

    def charts(moment: Moment) -> list[Chart]:
        still.pose(moment)
        drawn = [DESCENT_PLOTS[key].zoomed(still, THIRD_ASPECT) for key in keys]
        return [chart or usual_charts(moment)[place] for place, chart in enumerate(drawn)]

    return charts
