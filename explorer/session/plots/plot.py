"""What a plot is to the window: a title, controls on the view state, a chart, and a zoom."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from explorer.messages import Message
from explorer.session.study import OpenStudy
from explorer.session.view_state import DATA
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart
from explorer.study.run import Moment

Frame = tuple[Axis, Axis]


@dataclass(frozen=True)
class Toggle:
    field: str  # of the view state
    title: Message
    tip: Message


@dataclass(frozen=True)
class Pick:
    field: str
    title: Message
    tip: Message
    options: Mapping[Any, object]
    value: object  # in force, which is the field's own unless that is not on offer

    @staticmethod
    def of(
        study: OpenStudy, field: str, title: Message, tip: Message, options: Mapping[Any, object]
    ) -> "Pick":
        value = getattr(study.view, field)
        return Pick(field, title, tip, options, value if value in options else next(iter(options)))


Control = Toggle | Pick


class Plot:
    """It holds nothing, so one serves every window."""

    key: str
    title: Message

    def controls(self, study: OpenStudy) -> list[Control]:
        return []

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        """What its chart reads, besides the moment and the view state."""
        return ()

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        raise NotImplementedError

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        return self.chart(study, study.drawn, aspect) if study.drawn else None

    def zoomed(self, study: OpenStudy, aspect: float) -> Chart | None:
        """A zoom holds for as long as the axes mean the same."""
        chart, frame = self.draw(study, aspect), study.view.zooms.get(self.key)
        if chart and frame and all(map(Axis.is_like, (chart.x, chart.y), frame)):
            return chart.framed(*frame)
        return chart

    def set_frame(self, study: OpenStudy, frame: Frame | None) -> None:
        others = {key: each for key, each in study.view.zooms.items() if key != self.key}
        study.look(zooms=others | ({self.key: frame} if frame else {}))

    def zoom(self, study: OpenStudy, chart: Chart, factor: float, x: float, y: float) -> None:
        """Closer by this factor, around a place that stays where it is."""
        self.set_frame(study, (chart.x.zoomed(factor, x), chart.y.zoomed(factor, y)))

    def pan(self, study: OpenStudy, chart: Chart, x: float, y: float) -> None:
        """By these shares of the frame."""
        self.set_frame(study, (chart.x.shifted(x), chart.y.shifted(y)))

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        """On these values, where there is no row's point."""

    def click_row(self, study: OpenStudy, row: int) -> None:
        study.look(marked_row=row, workspace=DATA, enlarged=None)
