"""The plots that compare models: the study's own, each degree, and each number of rows."""

from explorer.messages import say
from explorer.session import comparing
from explorer.session.plots.plot import Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.bias_variance import degree_chart, difference_chart, learning_chart
from explorer.study.charts.chart import Chart


class DifferencePlot(Plot):
    key, title = "differences", say("Difference from the model now chosen")

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (comparing.comparison_on_show(study),)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        found = comparing.comparison_on_show(study)
        return difference_chart(found) if found else None


class DegreePlot(Plot):
    key, title = "degrees", say("Error against degree")

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (comparing.degrees_on_show(study),)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        found = comparing.degrees_on_show(study)
        return degree_chart(found) if found else None

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        found = comparing.degrees_on_show(study)
        if found and 1 <= round(x) <= len(found.validated):
            comparing.use_degree(study, round(x))


class LearningPlot(Plot):
    key, title = "learning", say("Error against rows")

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (comparing.learning_on_show(study),)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        found = comparing.learning_on_show(study)
        return learning_chart(found) if found else None
