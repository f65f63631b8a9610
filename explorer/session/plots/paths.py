"""Each θ by epoch."""

from explorer.messages import say
from explorer.session.plots.base import Control, Pick, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.paths import paths_chart
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment


class PathsPlot(Plot):
    key, title = "paths", say("θ paths")

    def controls(self, study: OpenStudy) -> list[Control]:
        names = parameter_names(study.drawn.run) if study.drawn else []
        tip = say("A run has converged when every θ lies on its dotted line.")
        options = {None: say("All parameters")} | dict(enumerate(names))
        return [Pick.of(study, "parameter", say("Parameter"), tip, options)]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        chosen = study.view.parameter
        return paths_chart(moment, chosen if chosen in range(len(moment.theta)) else None)
