"""One file for each page of the window: what it says, its plots, and what its buttons do."""

from explorer.session.pages.against import AgainstPlot
from explorer.session.pages.bias_variance import BIAS_VARIANCE_PLOTS
from explorer.session.pages.checks import CheckPlot
from explorer.session.pages.homework import HOMEWORK_PLOT
from explorer.session.pages.lambda_path import LAMBDA_PLOTS
from explorer.session.pages.models import DIFFERENCE_PLOT
from explorer.session.pages.predict import ForecastPlot, PredictionPlot
from explorer.session.pages.threshold import THRESHOLD_PLOTS
from explorer.session.plots import DESCENT_PLOTS

_PAGE_PLOTS = (
    AgainstPlot(),
    CheckPlot(),
    *LAMBDA_PLOTS,
    *BIAS_VARIANCE_PLOTS,
    DIFFERENCE_PLOT,
    *THRESHOLD_PLOTS,
    HOMEWORK_PLOT,
    PredictionPlot(),
    ForecastPlot(),
)
PLOTS = DESCENT_PLOTS | {plot.key: plot for plot in _PAGE_PLOTS}
