"""The items that need more of a series than its places: shaded tiles, and words."""

from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QPainter, QPixmap

from explorer.arrays import Floats
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink, Palette

_TEXT_SIZE = 0.85  # of the axes' type


class Painted(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._places, self._colour, self._ratio = np.empty((2, 0)), QColor(), 1.0

    def dress(self, series: Series, palette: Palette) -> None:
        """Before each `draw`."""
        raise NotImplementedError

    def draw(self, mark: Mark, x: Floats, y: Floats, colour: QColor, ratio: float) -> None:
        self._places, self._colour, self._ratio = np.array([x, y]), colour, ratio
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1, 1)


class Tiles(Painted):
    """Kept as a picture until they change, since paths move over them in every frame."""

    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self._fills: list[int] = []

    def dress(self, series: Series, palette: Palette) -> None:
        assert series.shades is not None
        channels = (palette.shaded(series.shades) * 255).round().astype(int)
        self._fills = (
            channels @ [1 << 16, 1 << 8, 1] + (round(series.opacity * 255) << 24)
        ).tolist()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or seams would show
        painter.setPen(Qt.PenStyle.NoPen)
        corners = create_qpolygonf(4)
        memory = ndarray_from_qpolygonf(corners)
        for fill, tile in zip(self._fills, self._places.T.reshape(-1, 4, 2), strict=True):
            memory[:] = tile
            painter.setBrush(QColor.fromRgba(fill))
            painter.drawConvexPolygon(corners)


class Words(Painted):
    """Each centred on its place, on a patch of the page, and kept inside the plot."""

    def dress(self, series: Series, palette: Palette) -> None:
        self._texts, self._paper = series.texts, palette.colour(Ink.PAPER)

    def paint(self, painter: QPainter, _option: Any, _widget: Any = None) -> None:
        frame = painter.transform().mapRect(self.boundingRect())
        pixels = pg.transformCoordinates(painter.transform(), self._places).T
        look = self.getViewWidget().font().toString(), self._colour.rgba(), self._paper, self._ratio
        painter.resetTransform()
        for text, (x, y) in zip(self._texts, pixels.tolist(), strict=True):
            if frame.adjusted(-20, -20, 20, 20).contains(x, y):
                picture = _lettered(text, *look)
                size = picture.deviceIndependentSize()
                x = max(frame.left(), min(x - size.width() / 2, frame.right() - size.width()))
                y = max(frame.top(), min(y - size.height() / 2, frame.bottom() - size.height()))
                painter.drawPixmap(round(x), round(y), picture)


@lru_cache(maxsize=128)
def _lettered(text: str, described: str, rgba: int, paper: str, ratio: float) -> QPixmap:
    font = QFont()
    font.fromString(described)
    font.setPixelSize(round(QFontInfo(font).pixelSize() * _TEXT_SIZE))
    metrics = QFontMetrics(font)
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
    picture = QPixmap((box.size() * ratio).toSize())
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    patch = QColor(paper)
    patch.setAlphaF(0.72)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(patch)
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor.fromRgba(rgba))
        painter.setFont(font)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return picture
