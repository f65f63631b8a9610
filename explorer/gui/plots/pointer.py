"""Turns the mouse and the keys over a canvas into tips, clicks, drags, zooms and pans."""

import math
from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QInputEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from explorer.gui.plots.canvas import Canvas, inside
from explorer.messages import _
from explorer.session.plots.base import Drag, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart, Spot, stops

_Key, _Event, _Cursor = Qt.Key, QEvent.Type, Qt.CursorShape
_KEY_PIXELS = 6
_KEY_PAN = 0.1  # of the frame
_ZOOM_STEP = 1.25
_MOVES = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_ZOOMS = {_Key.Key_Plus: 1, _Key.Key_Equal: 1, _Key.Key_Minus: -1}
_JUMPS = {_Key.Key_PageDown: 1, _Key.Key_PageUp: -1}


class Pointer(QObject):
    """A canvas's mouse and keys. Arrows move a probe, Enter clicks, and Space picks up."""

    def __init__(self, canvas: Canvas, plot: Plot, study: Callable[[], OpenStudy]) -> None:
        super().__init__(canvas)
        self._canvas, self._plot, self._study = canvas, plot, study
        self._probe = QPointF(0.5, 0.5)
        self._stop = -0.5  # between the last and the first
        self._start: Spot | None = None
        self._drag: Drag | None = None
        self._put_down: Spot | None = None  # by keys, while the probe has not moved since
        canvas.handle = self._handle

    def follow(self, chart: Chart) -> None:
        """Keep the probe on what it put down, while the axes refit."""
        if spot := self._put_down:
            at = QPointF(float(chart.x.place(spot.x)), float(chart.y.place(spot.y)))
            if inside(at):
                self._probe = at
                self._canvas.show_probe(at)

    def zoom_by(self, steps: float, around: QPointF | None = None) -> None:
        at = around or self._probe
        if chart := self._plot.zoomed(self._study(), self._canvas.aspect):
            self._plot.zoom(self._study(), chart, _ZOOM_STEP**steps, at.x(), at.y())

    def forget(self) -> None:
        """Drop any drag in progress, as its study has closed."""
        self._start = self._drag = None
        self._canvas.show_box()

    def _handle(self, event: QEvent) -> None:
        event.accept()
        if not isinstance(event, QKeyEvent):
            self._put_down = None
        if isinstance(event, QWheelEvent):
            self.zoom_by(event.angleDelta().y() / 120, self._canvas.place_of(event.position()))
        elif isinstance(event, QKeyEvent):
            self._key(event)
        elif isinstance(event, QMouseEvent):
            self._mouse(event, self._canvas.place_of(event.position()))
        else:
            self._let_go()
            self._canvas.show_probe(self._probe if event.type() == _Event.FocusIn else None)

    def _mouse(self, event: QMouseEvent, at: QPointF) -> None:
        canvas, start = self._canvas, self._start
        if event.type() in {_Event.MouseButtonPress, _Event.MouseButtonDblClick}:
            self._let_go()
            self._start = canvas.spot(at)
        elif event.type() == _Event.MouseButtonRelease:
            if start and not self._drag and event.button() == Qt.MouseButton.LeftButton:
                self._click(at, _shifted(event))
            elif start and not self._drag and event.button() == Qt.MouseButton.RightButton:
                self._plot.delete(self._study(), start)
            self._let_go()
        elif start and event.buttons():
            away = (canvas.pixel_of(at) - canvas.pixel_of(_place(start))).manhattanLength()
            if not self._drag and away >= (2 if start.handle else QApplication.startDragDistance()):
                self._drag = self._drag_from(start, _shifted(event))
            self._move_to(at)
        else:
            spot = canvas.spot(at)
            on_handle = spot and spot.handle
            canvas.setCursor(_Cursor.OpenHandCursor if on_handle else _Cursor.ArrowCursor)
            self._show_tip(at)

    def _drag_from(self, start: Spot, selecting: bool) -> Drag:
        plot, study = self._plot, self._study()
        QToolTip.hideText()

        def select(to: Spot) -> None:
            self._canvas.show_box(_place(start), _place(to))
            plot.select(study, start, to)

        def pan(to: Spot) -> None:
            plot.pan(study, start.chart, start.across - to.across, start.up - to.up)

        self._canvas.setCursor(_Cursor.CrossCursor if selecting else _Cursor.ClosedHandCursor)
        return select if selecting else plot.take_hold(study, start) or pan

    def _move_to(self, at: QPointF) -> None:
        if self._drag and self._start:
            self._drag(Spot(self._start.chart, at.x(), at.y()))

    def _let_go(self) -> None:
        if self._drag:
            self._plot.let_go(self._study())
            self._canvas.show_box()
            self._canvas.unsetCursor()
        self._start = self._drag = None

    def _key(self, event: QKeyEvent) -> None:
        key, canvas = _Key(event.key()), self._canvas
        spot = canvas.spot(self._probe)
        if key in _MOVES and _shifted(event):
            if chart := self._plot.zoomed(self._study(), canvas.aspect):
                self._plot.pan(self._study(), chart, *(_KEY_PAN * way for way in _MOVES[key]))
        elif key in _MOVES:
            (right, up), (width, height) = _MOVES[key], canvas.frame_size
            self._move_probe(self._probe + QPointF(right / width, up / height) * _KEY_PIXELS)
        elif key in _JUMPS and spot and not self._drag:
            if len(places := stops(spot.chart)):
                following = math.floor if _JUMPS[key] > 0 else math.ceil
                self._stop = stop = following(self._stop + _JUMPS[key]) % len(places)
                self._move_probe(QPointF(*places[stop]))
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key])
        elif key == _Key.Key_0:
            self._plot.set_frame(self._study(), None)
        elif key in {_Key.Key_Delete, _Key.Key_Backspace} and spot:
            self._plot.delete(self._study(), spot)
        elif key in {_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space} and spot:
            self._press(spot, key == _Key.Key_Space, _shifted(event))
        else:
            event.ignore()

    def _press(self, spot: Spot, picking_up: bool, selecting: bool) -> None:
        QToolTip.hideText()
        self._put_down = None
        if self._drag and self._start:
            self._put_down = Spot(self._start.chart, self._probe.x(), self._probe.y())
            self._let_go()
            return
        if picking_up and selecting:
            self._start, self._drag = spot, self._drag_from(spot, selecting)
        elif picking_up:
            self._start, self._drag = spot, self._plot.take_hold(self._study(), spot)
        if not self._drag:
            self._start = None
            self._click(self._probe, selecting)

    def _move_probe(self, to: QPointF) -> None:
        self._put_down = None
        self._probe = QPointF(min(max(to.x(), 0), 1), min(max(to.y(), 0), 1))
        self._canvas.show_probe(self._probe)
        if self._drag:
            self._move_to(self._probe)
        else:
            self._show_tip(self._probe)

    def _click(self, at: QPointF, selecting: bool) -> None:
        if inside(at) and (spot := self._canvas.spot(at)):
            if selecting:
                self._plot.select_too(self._study(), spot.row)
            else:
                self._plot.click_spot(self._study(), spot)

    def _show_tip(self, at: QPointF) -> None:
        canvas, text = self._canvas, self._canvas.tip_at(at)
        if text and (spot := canvas.spot(at)) and spot.row is not None:
            text += "\n" + _("Shift+click or Shift+drag selects rows, to exclude or restore them.")
        rich = f'<p style="white-space: pre">{escape(text)}</p>' if text else ""
        QToolTip.showText(canvas.mapToGlobal(canvas.pixel_of(at)), rich, canvas)


def _place(spot: Spot) -> QPointF:
    return QPointF(spot.across, spot.up)


def _shifted(event: QInputEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
