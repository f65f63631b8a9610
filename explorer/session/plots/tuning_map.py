"""The map of α against momentum. A click runs that pair."""

from explorer.messages import say
from explorer.session.plots.base import Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.tuning_map import settings_at, tuning_chart


class TuningMapPlot(Plot):
    key, title = "map", say("α and momentum")

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return study.preparation.preview, study.document.runs

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        upcoming = study.preparation.preview
        return tuning_chart(upcoming, study.document.runs) if upcoming else None

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        chart, document = self.zoomed(study, 1.0), study.document
        if chart and chart.readout and (settings := settings_at(document.settings, chart.x, x, y)):
            study.playback.train([(document.selection, settings)])
