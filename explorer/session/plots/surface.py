"""The plots of the cost surface: as contours, as a 3-D bowl, and under each scaling."""

from dataclasses import replace

from explorer.messages import Message, say
from explorer.model.scaling import RAW, SCALINGS
from explorer.model.settings import Settings
from explorer.session.editing import by_hand
from explorer.session.plots.base import Control, Drag, Frame, Pick, Plot, Toggle, parameter_options
from explorer.session.study import OpenStudy
from explorer.study.charts.bowl import Camera, bowl_chart
from explorer.study.charts.chart import Chart, Mark, Spot
from explorer.study.charts.handles import THETA, theta_handle
from explorer.study.charts.plane import (
    CURVATURE,
    FLOOR,
    VALLEY,
    Plane,
    View,
    natural_pair,
    plane_of,
)
from explorer.study.charts.surface import scaling_chart, surface_chart
from explorer.study.run import Moment, Need, Run

_VIEWS = {
    VALLEY: say("Start to optimum"),
    FLOOR: say("Valley floor"),
    CURVATURE: say("Flattest and steepest"),
}


class PlanePlot(Plot):
    needs = Need.SURFACE
    tip: Message
    exact_mark = Mark.CROSS

    def controls(self, study: OpenStudy) -> list[Control]:
        if study.drawn is None:
            return []
        names = parameter_options(study)
        view = _view(study, study.drawn.run)
        across, up = view if isinstance(view, tuple) else (view, None)
        controls: list[Control] = [
            Pick("across", say("Horizontal axis"), self.tip, _VIEWS | names, across)
        ]
        if up is not None and len(names) > 2:
            others = {index: name for index, name in names.items() if index != across}
            controls.append(Pick("up", say("Vertical axis"), self.tip, others, up))
        return controls

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (study.revision(),)

    def accept_offer(self, study: OpenStudy) -> None:
        study.look(across=FLOOR)

    def plane(self, study: OpenStudy, run: Run) -> Plane:
        return study.cached(plane_of, run, _view(study, run), also=run.outcome)

    def on_floor(self, study: OpenStudy) -> bool:
        return study.view.across == FLOOR


def _view(study: OpenStudy, run: Run) -> View:
    across, up, parameters = study.view.across, study.view.up, range(len(run.optimum))
    if across in _VIEWS:
        return across
    if across is None or across not in parameters:
        return natural_pair(run)
    return across, up if up is not None and up in parameters and up != across else int(across == 0)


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
        return lambda to: by_hand.place(study, moment, plane.theta_at(to.x, to.y))

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        if moment := study.drawn:
            theta = self.plane(study, moment.run).theta_at(x, y)
            study.playback.train_from(moment.run, theta.tolist())


class ScalingPlot(Plot):
    """The raw or the normalized surface, true to shape, with its latest run or a forecast."""

    needs = Need.SQUARED_ERROR

    def __init__(self, raw: bool) -> None:
        self._raw, self.key = raw, "scalings raw" if raw else "scalings normalized"
        self.title = say("Raw") if raw else say("Normalized")

    def controls(self, study: OpenStudy) -> list[Control]:
        titles = {name: each.title for name, each in SCALINGS.items() if name != RAW}
        tip = Settings.declarations()["scaling"].help
        return [] if self._raw else [Pick.of(study, "compared", say("Scaling"), tip, titles)]

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return study.preparation.dataset, study.revision()

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        dataset, shown, compared = study.preparation.dataset, study.pictured, study.view.compared
        compared = compared if compared in SCALINGS else "minmax"
        scaling = RAW if self._raw else compared
        runs = study.document.runs
        made = [run for run in runs if (run.dataset, run.settings.scaling) == (dataset, scaling)]
        moment = shown if shown and shown.run in made else made[-1].end() if made else None
        return scaling_chart(dataset, scaling, compared, aspect, moment) if dataset else None


SCALING_PLOTS = ScalingPlot(raw=True), ScalingPlot(raw=False)
_DEGREES_ACROSS, _DEGREES_UP = 200, 90  # for a drag from edge to edge


class BowlPlot(PlanePlot):
    key, title = "bowl", say("Bowl in 3-D")
    tip = say("The height is J. Drag to turn the bowl, or press Shift and the arrow keys.")

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        plane, runs = self.plane(study, moment.run), study.document.runs
        return bowl_chart(moment, plane, runs, _camera(study), aspect, floor=self.on_floor(study))

    def drag(self, study: OpenStudy, start: Spot) -> Drag:
        camera = _camera(study)
        return lambda to: _turn(study, camera, to.across - start.across, to.up - start.up)

    def pan(self, study: OpenStudy, chart: Chart, x: float, y: float) -> None:
        _turn(study, _camera(study), x, y)

    def set_frame(self, study: OpenStudy, frame: Frame | None) -> None:
        super().set_frame(study, frame)
        if frame is None:
            _turn(study, Camera(), 0, 0)


def _camera(study: OpenStudy) -> Camera:
    return Camera.at(study.view.turn, study.view.tilt)


def _turn(study: OpenStudy, camera: Camera, across: float, up: float) -> None:
    turned = Camera.at(camera.turn + across * _DEGREES_ACROSS, camera.tilt - up * _DEGREES_UP)
    study.look(turn=turned.turn, tilt=turned.tilt)
