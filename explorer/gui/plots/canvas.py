"""Draws any chart with pyqtgraph, and says what is under the pointer."""

from collections.abc import Callable
from html import escape
from itertools import chain
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from explorer.arrays import Floats
from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.plots.marks import Boxes, Painted, Points, item_for
from explorer.messages import shortened
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, Spot, tag_places
from explorer.study.charts.palette import Ink

_NEAR_PIXELS = 14
_BESIDE_LINES = 6  # the left axis and the margins, in lines of text
_UNSEEN = 1e-4  # of the plot's size: a fraction of a pixel


class Canvas(pg.PlotWidget):  # type: ignore[misc]
    """A chart on screen. It reuses its items: freeing them beside a busy worker can crash Qt."""

    resized = Signal()

    def __init__(self, name: str) -> None:
        self.chart: Chart | None = None
        self._sharpness: float | None = None
        self.handle: Callable[[QEvent], None] = QEvent.ignore
        self._palette = theme.current().plots
        super().__init__(background=self._palette.colour(Ink.PAPER), enableMenu=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setMinimumSize(160, 90)
        self._box = self.getPlotItem().getViewBox()
        self._box.setMouseEnabled(False, False)
        self._box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, 8, 14, 5)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.current()["border"])
            axis.setTextPen(self._palette.colour(Ink.MUTED))
            axis.setStyle(tickLength=3, hideOverlappingLabels=False)
        self._pools: dict[type, list[Any]] = {}
        self._drawn: dict[Any, tuple[object, Floats]] = {}
        self._axes: dict[str, tuple[str, list[tuple[float, str]]]] = {}
        self._asked: dict[str, tuple[Axis, int, int]] = {}
        self._grid = self._added(pg.PlotCurveItem(pen=self._palette.colour(Ink.GRID)))
        self._probe = self._added(Points())
        self._probe.setZValue(1000)
        self._probe.hide()
        self._selection = self._added(Boxes())
        self._box.sigResized.connect(self.resized)
        self.blank()

    @property
    def aspect(self) -> float:
        return float(np.clip(round(self._box.width() / max(1, self._box.height()), 1), 0.2, 8))

    @property
    def frame_size(self) -> tuple[float, float]:
        return max(1.0, self._box.width()), max(1.0, self._box.height())

    @property
    def _ratio(self) -> float:
        return self._sharpness or float(self.devicePixelRatio())

    def sharpen(self, ratio: float | None) -> None:
        """Draw for a picture with this many pixels to the screen's one; None is for the screen."""
        self._sharpness = ratio
        if self.chart:
            self.draw(self.chart)

    def draw(self, chart: Chart) -> None:
        self.chart = chart
        self.getPlotItem().show()  # first, as an axis that is set while hidden takes no room
        line = self.fontMetrics().height()
        self._set_axis("left", chart.y, int(self.height() / (line * 1.9)), self.height() - line)
        names = self.getAxis("left").maximumWidth() if chart.y.levels else 0  # they take much room
        self._set_axis("bottom", chart.x, int(self.width() / (line * 3)), self.width() - int(names))
        spare = {kind: pool[::-1] for kind, pool in self._pools.items()}

        def item_of(kind: type, depth: int) -> Any:
            if spare.get(kind):
                item = spare[kind].pop()
            else:
                self._pools.setdefault(kind, []).append(item := self._added(kind()))
            item.setZValue(depth)
            item.show()
            return item

        for depth, series in enumerate(chart.series, start=1):
            self._move(item_of(item_for(series.mark), depth), series, chart.places(series))
        for series, across, up in tag_places(chart, 0.8 * line / max(line, self._box.height())):
            tag = item_of(pg.TextItem, len(chart.series))
            tag.setText(series.tag, self._palette.colour(series.ink))
            tag.setAnchor((0, 0.5))
            tag.setPos(across, up)
        for item in chain(*spare.values()):
            item.hide()

    def blank(self) -> None:
        self.chart = None
        self.getPlotItem().hide()

    def _move(self, item: Any, series: Series, places: Floats) -> None:
        """Redraw an item, unless the change is too small to see: any repaints the whole plot."""
        shades = None if series.shades is None else series.shades.tobytes()
        style = series.mark, series.ink, series.opacity, series.texts, shades
        look = style, self._ratio, places.shape
        last_look, last_places = self._drawn.get(item, (None, places))
        if look != last_look or not (np.abs(places - last_places) < _UNSEEN).all():
            self._drawn[item] = look, places
            colour = QColor(self._palette.colour(series.ink))
            colour.setAlphaF(series.opacity)
            if isinstance(item, Painted):
                item.dress(series, self._palette)
            item.draw(series.mark, *places, colour, self._ratio)

    def _added(self, item: Any) -> Any:
        self._box.addItem(item, ignoreBounds=True)
        return item

    def _set_axis(self, side: str, axis: Axis, most: int, room: int) -> None:
        if self._asked.get(side) == (axis, most, room):
            return
        self._asked[side], metrics = (axis, most, room), self.fontMetrics()
        if self.getAxis(side).isVisibleTo(self.getPlotItem()) == (axis.scale is Scale.BARE):
            self.getPlotItem().showAxis(side, axis.scale is not Scale.BARE)
        ticks = axis.ticks(most * 2 if side == "left" and axis.levels else most)
        if side == "bottom" and ticks:  # as many as their labels leave room for
            widest = max(metrics.horizontalAdvance(shortened(text, 16)) for _, text in ticks)
            few = len(axis.levels) if len(axis.levels) < most else 0  # each is named, if in short
            fit = int(room * 0.85 / (widest + 12))
            ticks = axis.ticks(few or min(most + len(axis.levels), fit))
        ticks = [(place, shortened(text, 16)) for place, text in ticks]
        if side == "bottom" and axis.levels and len(ticks) > 1:  # three are shown, fit or not
            apart = (ticks[1][0] - ticks[0][0]) * (room - _BESIDE_LINES * metrics.height())
            names = ui.fitting([text for _, text in ticks], metrics, int(apart) - 4)
            ticks = [(place, name) for (place, _), name in zip(ticks, names, strict=True)]
        title = shortened(axis.label)
        if metrics.horizontalAdvance(title) > room - 30:
            title = title.split(" (")[0]
        title = metrics.elidedText(title, Qt.TextElideMode.ElideRight, room - 30)
        if self._axes.get(side) == (title, ticks):
            return
        item = self.getAxis(side)
        if self._axes.get(side, ("",))[0] != title:
            item.setLabel(escape(title), color=self._palette.colour(Ink.MUTED))
            item.resizeEvent()  # only this centres it
        item.setTicks([ticks])
        if side == "left" and axis.scale is not Scale.BARE:
            widths = [metrics.horizontalAdvance(text) for text in ("0000", *(t for _, t in ticks))]
            item.setWidth(max(widths) + metrics.height() + 12)
        self._axes[side] = title, ticks
        across, up = ([at for at, _ in self._axes.get(s, ("", []))[1]] for s in ("bottom", "left"))
        self._grid.setData(
            np.append(np.repeat(across, 2), np.tile([0, 1], len(up))),
            np.append(np.tile([0, 1], len(across)), np.repeat(up, 2)),
            connect="pairs",
        )

    def spot(self, at: QPointF) -> Spot | None:
        """The spot at this place, with the nearest point in reach. Handles come first."""
        if (chart := self.chart) is None:
            return None
        found, (width, height) = [], self.frame_size
        for series in chart.series:
            if (series.tip or series.handle) and np.size(series.x):
                x, y = chart.x.place(series.x), chart.y.place(series.y)
                away = np.hypot((x - at.x()) * width, (y - at.y()) * height)
                if away.min() <= _NEAR_PIXELS:
                    rank = series.mark is not Mark.HANDLE, not series.handle, away.min()
                    found.append((rank, series, int(away.argmin())))
        nearest = min(reversed(found), key=lambda each: each[0])[1:] if found else (None, 0)
        return Spot(chart, at.x(), at.y(), *nearest)

    def tip_at(self, at: QPointF) -> str:
        if not inside(at) or (spot := self.spot(at)) is None:
            return ""
        if spot.series and spot.series.tip:
            return spot.series.tip(spot.index)
        return spot.chart.readout(spot.x, spot.y) if spot.chart.readout else ""

    def pixel_of(self, at: QPointF) -> QPoint:
        pixel: QPoint = self.mapFromScene(self._box.mapViewToScene(at))
        return pixel

    def place_of(self, pixel: QPointF) -> QPointF:
        place: QPointF = self._box.mapSceneToView(self.mapToScene(pixel.toPoint()))
        return place

    def show_probe(self, at: QPointF | None) -> None:
        if at is not None:
            x, y = np.array([[at.x()], [at.y()]])
            colour = QColor(theme.current()["accent"])
            self._probe.draw(Mark.CROSS, x, y, colour, self._ratio)
        self._probe.setVisible(at is not None)

    def show_box(self, *corners: QPointF) -> None:
        colour = QColor(theme.current()["accent"])
        colour.setAlphaF(0.15)
        x, y = np.reshape([each.toTuple() for each in corners], (-1, 2)).T
        self._selection.draw(Mark.BOXES, x, y, colour, self._ratio)

    def _forward(self, event: QEvent) -> None:
        self.handle(event)

    # The scene sees none of these: its own items take no part in them.
    mousePressEvent = mouseDoubleClickEvent = mouseMoveEvent = mouseReleaseEvent = _forward
    wheelEvent = keyPressEvent = focusInEvent = focusOutEvent = _forward


def inside(at: QPointF) -> bool:
    return 0 <= at.x() <= 1 and 0 <= at.y() <= 1
