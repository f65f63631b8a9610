"""The items that draw a series. Each takes places from 0 to 1, and is reused every frame."""

from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QGraphicsPathItem

from explorer.arrays import Floats
from explorer.gui import theme
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import BADGES, HOLLOW_BADGES, Ink, Palette, badge

_TEXT_SIZE = 0.85  # of the axes' type


class Painted(pg.GraphicsObject):  # type: ignore[misc]
    """An item that keeps its places and colour, and paints them itself."""

    _mark, _ratio = Mark.POINTS, 1.0

    def __init__(self) -> None:
        super().__init__()
        self._places, self._colour = np.empty((2, 0)), QColor()

    def dress(self, series: Series, palette: Palette) -> None:
        """Take what else it needs from the series, before each `draw`."""

    def draw(self, mark: Mark, x: Floats, y: Floats, colour: QColor, ratio: float) -> None:
        self._mark, self._places, self._colour, self._ratio = mark, np.array([x, y]), colour, ratio
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1, 1)


class Tiles(Painted):
    """Shaded quadrilaterals, cached as a picture since paths move over them in every frame."""

    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self._fills: list[int] = []

    def dress(self, series: Series, palette: Palette) -> None:
        assert series.shades is not None
        channels = (palette.shaded(series.shades) * 255).round().astype(int)
        alpha = round(series.opacity * 255) << 24
        self._fills = (channels @ [1 << 16, 1 << 8, 1] + alpha).tolist()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or seams would show
        painter.setPen(Qt.PenStyle.NoPen)
        corners = create_qpolygonf(4)
        memory = ndarray_from_qpolygonf(corners)
        for fill, tile in zip(self._fills, self._places.T.reshape(-1, 4, 2), strict=True):
            memory[:] = tile
            painter.setBrush(QColor.fromRgba(fill))
            painter.drawConvexPolygon(corners)


class Shading(Painted):
    def dress(self, series: Series, palette: Palette) -> None:
        assert series.shades is not None
        colour = QColor(palette.colour(series.ink)).rgb() & 0xFFFFFF
        self._pixels = (series.shades * 255).astype(np.uint32) << 24 | colour

    def paint(self, painter: QPainter, *_options: Any) -> None:
        (left, right), (bottom, top), (rows, columns) = *self._places, self._pixels.shape
        pixels = self._pixels.tobytes()  # the image only borrows them
        image = QImage(pixels, columns, rows, QImage.Format.Format_ARGB32)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(left, bottom, right - left, top - bottom), image)


class Words(Painted):
    """Labels, each centred on its place on a patch of paper, and kept inside the plot."""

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


_Pen = Qt.PenStyle
_LINES = {
    Mark.LINE: (2.0, _Pen.SolidLine),
    Mark.THIN: (1.0, _Pen.SolidLine),
    Mark.SEGMENTS: (1.0, _Pen.SolidLine),
    Mark.DASHED: (1.0, _Pen.DashLine),
    Mark.DASH_DOT: (1.0, _Pen.DashDotLine),
    Mark.DOTTED: (1.0, _Pen.DotLine),
}
_SYMBOLS = {
    Mark.POINTS: ("o", 5),
    Mark.TRIANGLES: ("t1", 7),
    Mark.DOT: ("o", 10),
    Mark.BADGE: ("", 9),
    Mark.CROSS: ("x", 12),
    Mark.STAR: ("star", 16),
    Mark.RING: ("ring", 13),
    Mark.HANDLE: ("handle", 17),
}
_BADGE_SYMBOLS = dict(
    zip(BADGES, ("o", "s", "t1", "d", "t", "+", "o", "s", "t1", "d", "t"), strict=True)
)
_HOLES = {"ring": 0.37, "handle": 0.38}
_FEW_POINTS = 30
_FINEST = 400  # steps across a plot; a line needs no more detail than this


class Points(Painted):
    """One symbol, stamped many times. ScatterPlotItem styles each point, at five times the cost."""

    def __init__(self) -> None:
        super().__init__()
        self._stamps = PrimitiveArray(QPainter.PixmapFragment, 10)
        self._badge = ""

    def dress(self, series: Series, palette: Palette) -> None:
        self._badge = badge(series.ink) if isinstance(series.ink, int) else ""

    def paint(self, painter: QPainter, *_options: Any) -> None:
        (symbol, size), ratio = _SYMBOLS[self._mark], self._ratio
        size += 2 if self._mark is Mark.POINTS and self._places.shape[1] < _FEW_POINTS else 0
        size = round(size * theme.current().weight ** 0.6)
        picture = _picture(symbol or self._badge, size, self._colour.rgba(), ratio)
        self._stamps.resize(self._places.shape[1])
        stamps = self._stamps.ndarray()
        stamps[:, :2] = pg.transformCoordinates(painter.transform(), self._places).T
        stamps[:, 2:] = 0, 0, picture.width(), picture.height(), 1 / ratio, 1 / ratio, 0, 1
        painter.resetTransform()
        painter.drawPixmapFragments(*self._stamps.drawargs(), picture)  # type: ignore[call-arg]


@lru_cache(maxsize=256)
def _picture(symbol: str, size: int, rgba: int, ratio: float) -> QPixmap:
    brush = QBrush(QColor.fromRgba(rgba))
    if symbol in BADGES:
        return badge_picture(symbol, size, brush.color(), ratio)
    shape = _ring(_HOLES[symbol], symbol == "handle") if symbol in _HOLES else symbol
    return QPixmap.fromImage(renderSymbol(shape, size, QPen(_Pen.NoPen), brush, dpr=ratio))


def badge_picture(shape: str, size: int, colour: QColor, ratio: float) -> QPixmap:
    symbol, hollow = _BADGE_SYMBOLS[shape], shape in HOLLOW_BADGES
    pen = _pen(colour, 1.3 * ratio, _Pen.SolidLine) if hollow else QPen(_Pen.NoPen)
    brush = QBrush() if hollow else QBrush(colour)
    size -= (symbol in "os") + hollow  # so that all look as large
    return QPixmap.fromImage(renderSymbol(symbol, size, pen, brush, dpr=ratio))


def _ring(hole: float, dotted: bool) -> QPainterPath:
    path = QPainterPath()
    for radius in (0.5, hole, 0.22 * dotted):
        path.addEllipse(QPointF(), radius, radius)
    return path


class Boxes(Painted):
    def __init__(self) -> None:
        super().__init__()
        self._boxes = PrimitiveArray(QRectF, 4)

    def draw(self, mark: Mark, x: Floats, y: Floats, colour: QColor, ratio: float) -> None:
        self._boxes.resize(len(x) // 2)
        sizes = x[1::2] - x[::2], y[1::2] - y[::2]
        self._boxes.ndarray()[:] = np.column_stack([x[::2], y[::2], *sizes])
        super().draw(mark, x, y, colour, ratio)

    def paint(self, painter: QPainter, *_options: Any) -> None:
        edge = QColor(self._colour)
        edge.setAlphaF(min(1.0, max(0.15, edge.alphaF() * 3)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(_pen(edge, 1, _Pen.SolidLine))
        painter.setBrush(self._colour)
        if len(self._boxes):
            painter.drawRects(*self._boxes.drawargs())


class Area(QGraphicsPathItem):
    def draw(self, mark: Mark, x: Floats, y: Floats, colour: QColor, ratio: float) -> None:
        self.setPath(pg.arrayToQPath(x, y))
        self.setBrush(colour)
        colour.setAlphaF(min(1.0, colour.alphaF() * 3))
        self.setPen(_pen(colour, ratio, _Pen.SolidLine))


class Line(pg.PlotCurveItem):  # type: ignore[misc]
    def draw(self, mark: Mark, x: Floats, y: Floats, colour: QColor, ratio: float) -> None:
        width, style = _LINES[mark]
        width *= theme.current().weight
        broken = bool(np.isnan(x).any())
        if mark is not Mark.SEGMENTS and len(x) and not broken:
            moves = np.diff(np.round(np.array([x, y]) * _FINEST), prepend=np.nan).any(axis=0)
            kept = np.append(np.flatnonzero(moves), -1)
            x, y = x[kept], y[kept]
        wide, solid = width * ratio > 1, style is _Pen.SolidLine
        # Joined, a wide antialiased zigzag takes two hundred times as long to draw.
        self.setSegmentedLineMode("on" if wide and solid else "off")
        connect = "pairs" if mark is Mark.SEGMENTS else "finite" if broken else "all"
        pen = _pen(colour, width * ratio, style)
        self.setData(
            x, y, pen=pen, connect=connect, antialias=solid or not wide, skipFiniteCheck=not broken
        )

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1, 1)


def _pen(colour: QColor, width: float, style: Qt.PenStyle) -> QPen:
    pen = QPen(colour, width, style)
    pen.setCosmetic(True)
    return pen


def item_for(mark: Mark) -> type:
    kinds = {Mark.AREA: Area, Mark.BOXES: Boxes, Mark.TILES: Tiles, Mark.TEXT: Words}
    kinds[Mark.SHADING] = Shading
    return Points if mark in _SYMBOLS else kinds.get(mark, Line)
