"""What a plot is to the window: a title, controls on the view state, a chart, and a zoom."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from explorer.messages import Message
from explorer.session.playback import Replaying
from explorer.session.study import OpenStudy
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Spot, ringed, rows_within
from explorer.study.explain.coefficients import parameter_names
from explorer.study.handout import Answer
from explorer.study.run import Moment, Need

T = TypeVar("T")
Frame = tuple[Axis, Axis]
Drag = Callable[[Spot], None]  # called with each place that the pointer comes to


@dataclass(frozen=True)
class Toggle:
    field: str  # of the view state
    title: Message
    tip: Message
    tucked: bool = False  # it waits in the plot's menu until it is on
    unset: bool = False  # what holds while the field is None

    def is_on(self, study: OpenStudy) -> bool:
        value = getattr(study.view, self.field)
        return self.unset if value is None else bool(value)


@dataclass(frozen=True)
class Pick:
    field: str
    title: Message
    tip: Message
    options: Mapping[Any, object]
    value: object  # in force, which is the field's own unless that is not on offer
    tucked: bool = False  # it stays in the plot's menu

    @staticmethod
    def of(
        study: OpenStudy, field: str, title: Message, tip: Message, options: Mapping[Any, object]
    ) -> "Pick":
        value = getattr(study.view, field)
        return Pick(field, title, tip, options, value if value in options else next(iter(options)))


Control = Toggle | Pick


def parameter_options(study: OpenStudy) -> dict[int, str]:
    """The name of each θ of the run that is drawn, by its index."""
    return dict(enumerate(study.cached(parameter_names, study.drawn.run))) if study.drawn else {}


class Plot:
    """A plot's controls, chart and gestures. It holds no state, so one serves every window."""

    key: str
    title: Message
    needs = Need.NOTHING  # of the run on show; a plot that lacks it is not on offer
    skips_frames = False  # whether it may skip frames while a hand drags
    exact_mark: Mark | None = None  # of the series that show the exact answer

    def applies(self, study: OpenStudy) -> bool:
        return study.has(self.needs)

    def controls(self, study: OpenStudy) -> list[Control]:
        return []

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        """What its chart reads, besides the moment and the view state."""
        return ()

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        raise NotImplementedError

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        return self.chart(study, study.pictured, aspect) if study.pictured else None

    def zoomed(self, study: OpenStudy, aspect: float) -> Chart | None:
        """The chart under its zoom, which holds for as long as the axes mean the same."""
        chart, view = self.draw(study, aspect) if self.applies(study) else None, study.view
        frame = view.held.get(self.key) or view.zooms.get(self.key)
        axes = (chart.x, chart.y) if chart else ()
        if chart and frame and frame != axes and all(map(Axis.is_like, axes, frame)):
            chart = chart.framed(*frame)
        if chart and self.exact_mark and study.hides(Answer.EXACT):
            kept = tuple(each for each in chart.series if each.mark is not self.exact_mark)
            chart = replace(chart, series=kept)
        return ringed(chart, view.selected_rows) if chart and view.selected_rows else chart

    def shown(self, study: OpenStudy, aspect: float) -> Chart | None:
        """The chart as the window has it, with the handles that a file has no use for."""
        chart, playback = self.zoomed(study, aspect), study.playback
        moving = playback.playing or isinstance(playback.phase, Replaying)
        return self.touchable(study, chart) if chart and not moving else chart

    def touchable(self, study: OpenStudy, chart: Chart) -> Chart:
        return chart

    def set_frame(self, study: OpenStudy, frame: Frame | None) -> None:
        others = {key: each for key, each in study.view.zooms.items() if key != self.key}
        study.look(zooms=others | ({self.key: frame} if frame else {}))

    def zoom(self, study: OpenStudy, chart: Chart, factor: float, x: float, y: float) -> None:
        """Zoom in by this factor, around a place that stays where it is."""
        self.set_frame(study, (chart.x.zoomed(factor, x), chart.y.zoomed(factor, y)))

    def pan(self, study: OpenStudy, chart: Chart, x: float, y: float) -> None:
        """Move the frame by these shares of its size."""
        self.set_frame(study, (chart.x.shifted(x), chart.y.shifted(y)))

    def drag(self, study: OpenStudy, start: Spot) -> Drag | None:
        """What a drag from this spot does, if anything but pan."""
        return None

    def take_hold(self, study: OpenStudy, start: Spot) -> Drag | None:
        """Begin a drag. The frame holds still until `let_go`, or the point would slip away."""
        if (drag := self.drag(study, start)) and start.handle:
            study.look(held={self.key: (start.chart.x, start.chart.y)})
        return drag

    def let_go(self, study: OpenStudy) -> None:
        study.look(held={})
        study.end_gesture()

    def select(self, study: OpenStudy, corner: Spot, opposite: Spot) -> None:
        study.look(selected_rows=rows_within(corner, opposite))

    def select_too(self, study: OpenStudy, row: int | None) -> None:
        """Add a row to the selection, or take it out. With no row, select none."""
        study.look(selected_rows=frozenset() if row is None else study.view.selected_rows ^ {row})

    def accept_offer(self, study: OpenStudy) -> None:
        """Turn to the view that its chart offers."""

    def delete(self, study: OpenStudy, spot: Spot) -> None:
        """What Delete, or a right click, does there."""

    def click_spot(self, study: OpenStudy, spot: Spot) -> None:
        if spot.row is not None:
            study.show_table(marked_row=spot.row)
        else:
            self.click(study, spot.x, spot.y)

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        """Act on a click at these values, where there is no row's point."""


class SliderPlot(Plot):
    """A plot that sets a value as a slider does: a click is a drag that ends where it began."""

    def click_spot(self, study: OpenStudy, spot: Spot) -> None:
        if move := self.drag(study, spot):
            move(spot)
        self.let_go(study)


class ResultPlot(Plot, Generic[T]):
    """A plot of one background result, which is blank until that arrives."""

    def __init__(
        self,
        key: str,
        title: Message,
        result: Callable[[OpenStudy], T | None],
        chart: Callable[[T], Chart | None],
    ) -> None:
        self.key, self.title, self._result, self._chart = key, title, result, chart

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (self._result(study),)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        found = self._result(study)
        return self._chart(found) if found else None
