"""The plots that compare models: the study's own, each degree, and each number of rows."""

from explorer.messages import say
from explorer.session.pages.bias_variance import degrees_on_show, learning_on_show, use_degree
from explorer.session.pages.comparison import comparison_on_show
from explorer.session.plots.base import ResultPlot
from explorer.session.study import OpenStudy
from explorer.study.charts.bias_variance import degree_chart, difference_chart, learning_chart
from explorer.study.selection.bias_variance import Degrees


class DegreePlot(ResultPlot[Degrees]):
    """Error against degree. A click chooses that degree."""

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        found = degrees_on_show(study)
        if found and 1 <= round(x) <= len(found.validated):
            use_degree(study, round(x))


_DIFFERENCES = say("Difference from the model now chosen")
BIAS_VARIANCE_PLOTS = (
    ResultPlot("differences", _DIFFERENCES, comparison_on_show, difference_chart),
    DegreePlot("degrees", say("Error against degree"), degrees_on_show, degree_chart),
    ResultPlot("learning", say("Error against rows"), learning_on_show, learning_chart),
)
