"""The cost surface. A click starts a run from that spot."""

from dataclasses import replace

from explorer.messages import say
from explorer.model.scaling import SCALINGS
from explorer.session import touch
from explorer.session.plots.plane_plot import PlanePlot
from explorer.session.plots.plot import Control, Drag, Plot, Toggle
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart, Spot
from explorer.study.charts.handles import THETA, theta_handle
from explorer.study.charts.surface import scaling_chart, surface_chart
from explorer.study.run import Moment


class SurfacePlot(PlanePlot):
    key, title = "surface", say("Surface")
    tip = say("The bluer, the lower J. Hover to read it, or click to start a run from that spot.")

    def controls(self, study: OpenStudy) -> list[Control]:
        closer = say("Frame only the latest steps and the optimum.")
        arrows = say("Arrows for the way downhill, and the step that the run takes next.")
        return [
            *super().controls(study),
            Toggle("gradient", say("Gradient"), arrows, tucked=True),
            Toggle("close_up", say("Close-up"), closer),
        ]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        return surface_chart(
            moment,
            self.plane(study, moment.run),
            study.document.runs,
            aspect=aspect,
            close_up=study.view.close_up,
            floor=self.on_floor(study),
            gradient=study.view.gradient,
            held=study.frames.get(self.key) if study.view.held else None,
        )

    def touchable(self, study: OpenStudy, chart: Chart) -> Chart:
        study.frames[self.key] = chart.x, chart.y
        if (moment := study.drawn) is None:
            return chart
        here = theta_handle(moment, self.plane(study, moment.run).coordinates(moment.theta)[0])
        return replace(chart, series=(*chart.series, here))

    def drag(self, study: OpenStudy, start: Spot) -> Drag | None:
        if start.handle != THETA or (moment := study.drawn) is None:
            return None
        plane = self.plane(study, moment.run)
        return lambda to: touch.place(study, moment, plane.theta_at(to.x, to.y))

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        if moment := study.drawn:
            theta = self.plane(study, moment.run).theta_at(x, y)
            study.playback.train_from(moment.run, theta.tolist())


class ScalingPlot(Plot):
    """The surface under one scaling, true to shape."""

    def __init__(self, scaling: str) -> None:
        self._scaling = scaling
        self.key, self.title = f"scaling {scaling}", SCALINGS[scaling].title

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (study.preparation.dataset,)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        dataset = study.preparation.dataset
        return scaling_chart(dataset, self._scaling, aspect) if dataset else None
