"""The plots of the window. To add one, write its class and list it here."""

from explorer.model.scaling import SCALINGS
from explorer.session.plots.against import AgainstPlot
from explorer.session.plots.bowl import BowlPlot
from explorer.session.plots.check import CheckPlot
from explorer.session.plots.choosing import DegreePlot, DifferencePlot, LearningPlot
from explorer.session.plots.cost import CostPlot
from explorer.session.plots.fit import FitPlot, PredictionPlot
from explorer.session.plots.paths import PathsPlot
from explorer.session.plots.plot import Plot
from explorer.session.plots.residuals import ResidualsPlot
from explorer.session.plots.strength import STRENGTH_PLOTS
from explorer.session.plots.surface import ScalingPlot, SurfacePlot
from explorer.session.plots.tangent import TangentPlot
from explorer.session.plots.tuning_map import TuningMapPlot

# Those on offer as the Descent workspace's third view.
THIRD_PLOTS: tuple[Plot, ...] = (
    SurfacePlot(),
    BowlPlot(),
    TangentPlot(),
    TuningMapPlot(),
    PathsPlot(),
    ResidualsPlot(),
)
PLOTS = {
    plot.key: plot
    for plot in (
        FitPlot(),
        CostPlot(),
        *THIRD_PLOTS,
        *map(ScalingPlot, SCALINGS),
        CheckPlot(),
        *STRENGTH_PLOTS,
        DifferencePlot(),
        DegreePlot(),
        LearningPlot(),
        AgainstPlot(),
        PredictionPlot(),
    )
}
