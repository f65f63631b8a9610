"""A slider for α that shows this data's zones."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from explorer.gui import theme
from explorer.gui.controls.track import INSET, TRACK_Y, TrackSlider
from explorer.study.explain.advice import AlphaScale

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
        """`bare` leaves out the zones and the marks."""
        self.scale, self._bare = scale, bare
        if scale and not self.isSliderDown() and alpha != self.alpha:
            self.setValue(round(scale.place(alpha) * _STEPS))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, span = theme.current(), self.span
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.scale is None or self._bare:
                painter.fillRect(QRectF(INSET, TRACK_Y - 3, span, 6), QColor(colours["border"]))
                if self.scale:
                    self.paint_knob(painter)
                return
            font = painter.font()
            font.setPixelSize(font.pixelSize() - 1)
            painter.setFont(font)
            width = span / len(self.scale.zones)
            for index, zone in enumerate(self.scale.zones):
                colour, left = QColor(colours[_ZONE_COLOURS[index]]), INSET + index * width
                painter.setPen(colour)
                below = QRectF(
                    left - 8, 2 * TRACK_Y - 2, width + 16, self.height() - 2 * TRACK_Y + 2
                )
                painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, str(zone))
                colour.setAlphaF(0.6)
                painter.fillRect(QRectF(left + 1, TRACK_Y - 3, width - 2, 6), colour)
            painter.setPen(QPen(QColor(colours["text"]), 1.5))
            for mark in filter(None, (self.scale.fastest, self.scale.limit)):
                x = INSET + span * self.scale.place(mark)
                painter.drawLine(QPointF(x, TRACK_Y - 7), QPointF(x, TRACK_Y + 7))
            self.paint_knob(painter)
