"""Sliders whose knob jumps to the pointer."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QSlider, QStyle

from explorer.gui import theme
from explorer.study.explain.advice import AlphaScale

INSET = 8
TRACK_Y = 10


class PlainSlider(QSlider):
    """Qt's slider, but a click moves the knob to the pointer and not by a page."""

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
    """A painted slider with marks on its track."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[float] | None = None  # as values; None hides the knob too
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFixedHeight(2 * TRACK_Y)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def span(self) -> int:
        return self.width() - 2 * INSET

    def x_of(self, value: float) -> float:
        return INSET + self.span * value / max(1, self.maximum())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_track(painter)
            if self.marks is not None:
                self._paint_knob(painter, self.marks)

    def paint_track(self, painter: QPainter) -> None:
        track = QRectF(INSET, TRACK_Y - 3, self.span, 6)
        painter.fillRect(track, QColor(theme.current()["border"]))

    def _paint_knob(self, painter: QPainter, marks: list[float]) -> None:
        colours = theme.current()
        painter.setPen(QPen(QColor(colours["text"]), 1.5))
        for x in map(self.x_of, marks):
            painter.drawLine(QPointF(x, TRACK_Y - 7), QPointF(x, TRACK_Y + 7))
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


_STEPS = 400
_ZONE_COLOURS = "neutral", "good", "warning", "bad"


class AlphaSlider(TrackSlider):
    def __init__(self) -> None:
        super().__init__()
        self.scale: AlphaScale | None = None
        self._bare = False
        self.setRange(0, _STEPS)
        self.setSingleStep(4)
        self.setPageStep(_STEPS // 8)
        self.setFixedHeight(2 * TRACK_Y + self.fontMetrics().height())

    @property
    def alpha(self) -> float | None:
        return self.scale.alpha_at(self.sliderPosition() / _STEPS) if self.scale else None

    def show_alpha(self, scale: AlphaScale | None, alpha: float, bare: bool = False) -> None:
        """Put the knob at this α. `bare` leaves out the zones and the marks."""
        self.scale, self._bare = scale, bare
        marked = [scale.limit] if scale and scale.limit and not bare else []
        self.marks = [_STEPS * scale.place(mark) for mark in marked] if scale else None
        if scale and not self.isSliderDown() and alpha != self.alpha:
            self.setValue(round(scale.place(alpha) * _STEPS))
        self.update()

    def paint_track(self, painter: QPainter) -> None:
        if self.scale is None or self._bare:
            super().paint_track(painter)
            return
        font, width = painter.font(), self.span / len(self.scale.zones)
        words = [self.fontMetrics().horizontalAdvance(str(zone)) for zone in self.scale.zones]
        crowding = max(map(sum, pairwise(words))) / (2 * width - 8)  # neighbours must not touch
        font.setPixelSize(min(font.pixelSize() - 1, int(font.pixelSize() / crowding)))
        painter.setFont(font)
        for index, zone in enumerate(self.scale.zones):
            colour, left = QColor(theme.current()[_ZONE_COLOURS[index]]), INSET + index * width
            painter.setPen(colour)
            below = QRectF(left - 8, 2 * TRACK_Y - 2, width + 16, self.height() - 2 * TRACK_Y + 2)
            painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, str(zone))
            colour.setAlphaF(0.6)
            painter.fillRect(QRectF(left + 1, TRACK_Y - 3, width - 2, 6), colour)
