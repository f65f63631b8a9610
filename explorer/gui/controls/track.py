"""Sliders whose knob jumps to the pointer."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSlider, QStyle

from explorer.gui import theme

INSET = 8
TRACK_Y = 10


class PlainSlider(QSlider):
    """Qt's own would move by a page towards a click."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == (left := Qt.MouseButton.LeftButton):
            jumping = self.style().styleHint(QStyle.StyleHint.SH_Slider_AbsoluteSetButtons)
            button = Qt.MouseButton(jumping & -jumping) or left
            places = event.position(), event.globalPosition()
            event = QMouseEvent(event.type(), *places, button, button, event.modifiers())
        super().mousePressEvent(event)


class TrackSlider(QAbstractSlider):
    """Its kind paints the track."""

    def __init__(self) -> None:
        super().__init__()
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def span(self) -> int:
        return self.width() - 2 * INSET

    def x_of(self, value: int) -> float:
        return INSET + self.span * value / max(1, self.maximum())

    def paint_knob(self, painter: QPainter) -> None:
        colours = theme.current()
        painter.setPen(QPen(QColor(colours["accent"]), 2))
        painter.setBrush(QColor(colours["accent" if self.hasFocus() else "card"]))
        painter.drawEllipse(QPointF(self.x_of(self.value()), TRACK_Y), 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setSliderPosition(round((event.position().x() - INSET) / self.span * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
