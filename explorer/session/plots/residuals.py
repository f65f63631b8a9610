"""What the model leaves unexplained."""

from explorer.messages import say
from explorer.session.plots.base import Control, Pick, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts import residuals
from explorer.study.charts.chart import Chart
from explorer.study.run import Moment

_KINDS = {
    "fitted": (say("Against predicted"), residuals.against_fitted),
    "histogram": (say("Histogram"), residuals.histogram),
    "quantiles": (say("Q-Q plot"), residuals.quantiles),
}


class ResidualsPlot(Plot):
    key, title = "residuals", say("Residuals")

    def controls(self, study: OpenStudy) -> list[Control]:
        tip = say("Good residuals show no pattern, look like a bell, and lie along the Q-Q line.")
        titles = {kind: title for kind, (title, _chart) in _KINDS.items()}
        return [Pick.of(study, "residuals", say("Residual view"), tip, titles)]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        return _KINDS.get(study.view.residuals, _KINDS["fitted"])[1](moment)
