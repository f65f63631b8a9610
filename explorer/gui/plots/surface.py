"""The cost surface. A click starts a run from that spot."""

from PySide6.QtCore import Qt

from explorer.gui.choices import Choice
from explorer.gui.plots.plot import Plot
from explorer.gui.state import State
from explorer.gui.widgets import check_box
from explorer.messages import _
from explorer.study.charts.chart import Chart
from explorer.study.charts.plane import Plane
from explorer.study.charts.surface import natural_pair, plane_of, surface_chart
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment, Run


class SurfacePlot(Plot):
    def __init__(self, state: State) -> None:
        tip = _("The bluer, the lower J. Hover to read it, or click to start a run from that spot.")
        across = Choice(_("Horizontal axis"), tip, lambda value: state.touch())
        up = Choice(_("Vertical axis"), tip, lambda value: state.touch())
        close_up = check_box(
            _("Close-up"),
            _("Frame only the latest steps and the optimum."),
            lambda on: state.touch(),
        )
        across.setMinimumContentsLength(15)
        up.setMinimumContentsLength(13)
        super().__init__(state, _("Cost surface"), across, up, close_up)
        self._across, self._up, self._close_up = across, up, close_up
        self._names: list[str] = []
        self._drawn_plane: tuple[Run, Plane] | None = None
        self.canvas.setCursor(Qt.CursorShape.CrossCursor)
        self.canvas.spot_picked.connect(self._start_from)

    def options(self) -> tuple[object, ...]:
        controls = self._across.value, self._up.value, self._close_up.isChecked()
        return *controls, self.desk.runs.revision()

    def chart(self, moment: Moment) -> Chart:
        plane = plane_of(moment.run, self._pair(moment.run))
        self._drawn_plane = moment.run, plane
        return surface_chart(
            moment,
            plane,
            self.desk.runs.all,
            aspect=self.canvas.aspect,
            close_up=self._close_up.isChecked(),
        )

    def release(self) -> None:
        super().release()
        self._drawn_plane = None

    def _pair(self, run: Run) -> tuple[int, int] | None:
        names = parameter_names(run)
        if names != self._names:
            self._names = names
            self._across.offer({None: _("Flattest and steepest")} | dict(enumerate(names)))
            self._across.choose(0 if natural_pair(run) else None)
        first = self._across.value
        self._up.setVisible(first is not None)
        if first is None:
            return None
        self._up.offer({index: name for index, name in enumerate(names) if index != first})
        return first, self._up.value

    def _start_from(self, x: float, y: float) -> None:
        if self._drawn_plane and self.desk.moment:
            run, plane = self._drawn_plane
            self.desk.runs.train_from(run, plane.theta_at(x, y).tolist())
