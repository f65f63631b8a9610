"""The cost surface in 3-D. A drag turns it."""

from explorer.messages import say
from explorer.session.plots.plane_plot import PlanePlot
from explorer.session.plots.plot import Drag, Frame
from explorer.session.study import OpenStudy
from explorer.study.charts.bowl import bowl_chart
from explorer.study.charts.camera import Camera
from explorer.study.charts.chart import Chart, Spot
from explorer.study.run import Moment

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
