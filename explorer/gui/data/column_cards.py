"""A card for each column. One is profiled when it first scrolls into view."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QAbstractListModel, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from explorer.gui import theme
from explorer.gui.controls.grids import LEFT, RIGHT, ROOT, Index, Role
from explorer.gui.controls.layouts import column
from explorer.gui.controls.widgets import fitting, label, tooltip
from explorer.gui.data.column_menu import ItemMenus, show_column_menu
from explorer.gui.view import Driver, View
from explorer.messages import _
from explorer.session.plots.against import against_column
from explorer.study.data import profile
from explorer.study.explain.shape import badge
from explorer.tables.table import Table

_CARD_LETTERS, _CARD_LINES, _INSET = 20, 5.8, 11
_DOTS = 18  # pixels, for the ⋯ that opens the column's menu


class CardsModel(QAbstractListModel):
    def __init__(self, parent: QListView, table: Table, target: str) -> None:
        super().__init__(parent)
        self.key = table, target
        self.names = table.names
        self.glance: Callable[[int], profile.Glance] = cache(partial(profile.glance, table, target))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.ToolTipRole:
            return tooltip(self.glance(index.row()).sentence)
        return self.names[index.row()] if role == Role.DisplayRole else None


class CardPainter(QStyledItemDelegate):
    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self._view = view
        self.titles: list[str] = []
        self.picked: str | None = None
        self.badges: Callable[[str], str] = lambda name: ""
        self.bold = QFont(view.font())
        self.bold.setWeight(QFont.Weight.DemiBold)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours = self._view.model(), theme.current()
        if not isinstance(model, CardsModel):
            return
        glance, box = model.glance(index.row()), QRectF(option.rect).adjusted(2.5, 2.5, -2.5, -2.5)
        picked = model.names[index.row()] == self.picked
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours["accent" if picked else "border"]))
        painter.drawRoundedRect(box, 5, 5)
        metrics = self._view.fontMetrics()
        inner = _INSET - 2.5
        line = QRectF(box.left() + inner, box.top() + 5, box.width() - 2 * inner, metrics.height())
        painter.setPen(QColor(colours["text"]))
        painter.setFont(self.bold)
        painter.drawText(line, LEFT, self.titles[index.row()])
        dots = QRectF(line.right() - _DOTS + 2, line.top(), _DOTS, line.height()).toRect()
        theme.icon("dots-horizontal", "muted").paint(painter, dots)
        step, tall = line.width() / len(glance.histogram), line.height() * 1.4
        for at, share in enumerate(glance.histogram):
            height = max(1.0, tall * share) if share else 0
            top = line.bottom() + 3 + tall - height
            bar = QRectF(line.left() + at * step, top, step - 1, height)
            painter.fillRect(bar, QColor(colours["accent" if glance.is_target else "neutral"]))
        small = QFont(self._view.font())
        small.setPixelSize(small.pixelSize() - 1)
        painter.setFont(small)
        painter.setPen(QColor(colours["muted"]))
        line.translate(0, line.height() + tall + 6)
        metrics, cut = QFontMetrics(small), Qt.TextElideMode.ElideRight
        painter.drawText(line, LEFT, metrics.elidedText(glance.span, cut, round(line.width())))
        line.translate(0, line.height() - 1)
        painter.drawText(line, RIGHT, glance.relation)
        shaped = self.badges(glance.name)
        ink = "accent" if shaped else "warning" if glance.gaps else "muted"
        painter.setPen(QColor(colours[ink]))
        state = " · ".join(filter(None, (shaped, glance.gaps))) or glance.kind
        room = round(line.width()) - metrics.horizontalAdvance(f" {glance.relation}")
        painter.drawText(line, LEFT, metrics.elidedText(state, cut, room))
        painter.restore()


class ColumnCards(View):
    waits = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.list = QListView(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.list.setWrapping(True)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setAccessibleName(_("Columns"))
        self._painter = CardPainter(self.list)
        self.list.setItemDelegate(self._painter)
        self._model: CardsModel | None = None
        ItemMenus(self.list, self._show_menu, self._on_dots)
        sampled = _("Histograms and correlations are from an even sample of the rows.")
        self._caption = label(sampled, "caption", wrap=True)
        self.setLayout(column(self.list, self._caption, margin=2, gap=2))

    def inputs(self) -> tuple[object, ...]:
        document = self.study.document
        return document.table, document.selection, self.study.view.against, self.width()

    def release(self) -> None:
        self.list.setModel(None)
        if self._model:
            self._model.deleteLater()
        self._model = None

    def refresh(self) -> None:
        table, target = self.study.document.table, self.study.document.selection.target
        metrics, room = self.fontMetrics(), self.width() - 24
        across = max(1, room // (metrics.horizontalAdvance("0") * _CARD_LETTERS))
        size = QSize(room // across, round(metrics.height() * _CARD_LINES))
        stale = not self._model or self._model.key != (table, target)
        if stale or size != self.list.gridSize():
            self.list.setGridSize(size)
            bold = QFontMetrics(self._painter.bold)
            self._painter.titles = fitting(table.names, bold, size.width() - 2 * _INSET - _DOTS)
        if stale:
            self.release()
            self._model = CardsModel(self.list, table, target)
            self.list.setModel(self._model)
            self.list.selectionModel().currentChanged.connect(self._pick)
        self._painter.badges = partial(badge, self.study.document.selection)
        self._painter.picked = against_column(self.study)
        self.list.viewport().update()
        self._caption.setVisible(table.row_count > profile.PROFILED_ROWS)

    def _on_dots(self, index: Index, at: QPoint) -> bool:
        corner = self.list.visualRect(index).topRight() - at
        return corner.x() < _DOTS + _INSET and -corner.y() < _DOTS + _INSET

    def _show_menu(self, index: Index, at: QPoint) -> None:
        show_column_menu(self.session, index.data(), self, at)

    def _pick(self, index: Index) -> None:
        if index.isValid() and index.data() != self.study.document.selection.target:
            self.study.look(against=index.data())
