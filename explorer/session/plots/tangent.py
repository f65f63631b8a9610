"""J against one θ, with the step that its slope gives."""

from explorer.messages import say
from explorer.session.plots.base import Control, Pick, Plot, Toggle
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.tangent import tangent_chart
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment


class TangentPlot(Plot):
    key, title = "tangent", say("Slope of J")

    def controls(self, study: OpenStudy) -> list[Control]:
        if study.drawn is None:
            return []
        names = dict(enumerate(parameter_names(study.drawn.run)))
        tip = say("Each θ moves against its own slope, by α times that slope.")
        closer = say("Zoom in as the steps shrink.")
        return [
            Pick("sliced", say("Parameter"), tip, names, _index(study, study.drawn)),
            Toggle("step_close_up", say("Close-up"), closer),
        ]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        close_up = study.view.step_close_up
        return tangent_chart(moment, _index(study, moment), aspect, close_up=close_up)


def _index(study: OpenStudy, moment: Moment) -> int:
    return study.view.sliced if study.view.sliced in range(len(moment.theta)) else 1
