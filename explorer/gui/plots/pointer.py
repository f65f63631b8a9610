"""Turns the mouse and the keys over a canvas into tips, clicks, zooms and pans."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from explorer.gui.plots.canvas import Canvas, inside
from explorer.session.plots.plot import Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart

_Key, _Event = Qt.Key, QEvent.Type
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


class Pointer(QObject):
    """Arrows move a probe over the plot, and Enter clicks with it."""

    def __init__(self, canvas: Canvas, plot: Plot, study: Callable[[], OpenStudy]) -> None:
        super().__init__(canvas)
        self._canvas, self._plot, self._study = canvas, plot, study
        self._probe = QPointF(0.5, 0.5)
        self._pressed: tuple[QPointF, Chart] | None = None  # where, and on what frame
        self._panning = False
        canvas.handle = self._handle

    def zoom_by(self, steps: float, around: QPointF | None = None) -> None:
        at = around or self._probe
        if chart := self._plot.zoomed(self._study(), self._canvas.aspect):
            self._plot.zoom(self._study(), chart, _ZOOM_STEP**steps, at.x(), at.y())

    def _handle(self, event: QEvent) -> None:
        event.accept()
        if isinstance(event, QWheelEvent):
            self.zoom_by(event.angleDelta().y() / 120, self._canvas.place_of(event.position()))
        elif isinstance(event, QKeyEvent):
            self._key(event)
        elif isinstance(event, QMouseEvent):
            self._mouse(event, self._canvas.place_of(event.position()))
        else:
            self._canvas.show_probe(self._probe if event.type() == _Event.FocusIn else None)

    def _mouse(self, event: QMouseEvent, at: QPointF) -> None:
        chart = self._canvas.chart
        if event.type() in {_Event.MouseButtonPress, _Event.MouseButtonDblClick}:
            self._pressed, self._panning = (at, chart) if chart else None, False
        elif event.type() == _Event.MouseButtonRelease:
            if self._pressed and not self._panning and event.button() == Qt.MouseButton.LeftButton:
                self._click(at)
            self._pressed = None
            self._canvas.unsetCursor()
        elif self._pressed:
            self._drag(at, *self._pressed)
        else:
            self._show_tip(at)

    def _drag(self, at: QPointF, start: QPointF, chart: Chart) -> None:
        pixels = (self._canvas.pixel_of(at) - self._canvas.pixel_of(start)).manhattanLength()
        self._panning |= pixels >= QApplication.startDragDistance()
        if self._panning:
            self._canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._plot.pan(self._study(), chart, start.x() - at.x(), start.y() - at.y())

    def _key(self, event: QKeyEvent) -> None:
        key, canvas = _Key(event.key()), self._canvas
        if key in _MOVES and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            if chart := self._plot.zoomed(self._study(), canvas.aspect):
                self._plot.pan(self._study(), chart, *(_KEY_PAN * way for way in _MOVES[key]))
        elif key in _MOVES:
            (right, up), (width, height) = _MOVES[key], canvas.frame_size
            x = self._probe.x() + right * _KEY_PIXELS / width
            y = self._probe.y() + up * _KEY_PIXELS / height
            self._probe = QPointF(min(max(x, 0), 1), min(max(y, 0), 1))
            canvas.show_probe(self._probe)
            self._show_tip(self._probe)
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key])
        elif key == _Key.Key_0:
            self._plot.set_frame(self._study(), None)
        elif key in {_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space}:
            self._click(self._probe)
        else:
            event.ignore()

    def _click(self, at: QPointF) -> None:
        if (chart := self._canvas.chart) and inside(at):
            found = self._canvas.nearest(at)
            if found and found[0].rows is not None:
                self._plot.click_row(self._study(), int(found[0].rows[found[1]]))
            else:
                self._plot.click(self._study(), chart.x.value_at(at.x()), chart.y.value_at(at.y()))

    def _show_tip(self, at: QPointF) -> None:
        canvas, text = self._canvas, self._canvas.tip_at(at)
        rich = f'<p style="white-space: pre">{escape(text)}</p>' if text else ""
        QToolTip.showText(canvas.mapToGlobal(canvas.pixel_of(at)), rich, canvas)
