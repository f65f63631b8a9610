"""Tables of words: a scrolling one for any length, and a few lines of rich text."""

from collections.abc import Sequence
from heapq import nlargest
from html import escape

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QTextBrowser

from explorer.gui import theme
from explorer.gui.widgets import described, tooltip
from explorer.study.explain.coefficients import TextTable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class GridModel(QAbstractTableModel):
    grid = TextTable((), ())
    tips: Sequence[str] = ()

    def show(self, grid: TextTable) -> None:
        if grid.rows and grid.header == self.grid.header and len(grid.rows) == len(self.grid.rows):
            self.grid = grid  # without a reset, which would lose the scroll position
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(grid.rows) - 1, len(grid.header) - 1)
            )
        else:
            self.beginResetModel()
            self.grid = grid
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.DisplayRole:
            return self.grid.rows[index.row()][index.column()]
        if role == Role.TextAlignmentRole:
            return RIGHT if index.column() else LEFT
        return tooltip(self.data(index)) if role == Role.ToolTipRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.grid.header):
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if section else LEFT
        if role == Role.ToolTipRole and section < len(self.tips):
            return tooltip(self.tips[section])
        return self.grid.header[section] if role == Role.DisplayRole else None


def plain_table(view: QTableView, name: str) -> None:
    view.setAccessibleName(name)
    view.setWordWrap(False)
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.setTabKeyNavigation(False)
    view.setHorizontalScrollMode(view.ScrollMode.ScrollPerPixel)
    view.horizontalHeader().setHighlightSections(False)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 5)


class GridView(QTableView):
    """The first column names the rows, and takes the width that the others leave."""

    def __init__(self, name: str, tips: Sequence[str] = ()) -> None:
        super().__init__()
        self._model = GridModel(self)
        self._model.tips = tips
        self.setModel(self._model)
        plain_table(self, name)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.setMinimumHeight(self.fontMetrics().height() * 3)

    def show_grid(self, grid: TextTable) -> None:
        same_columns = grid.header == self._model.grid.header
        self._model.show(grid)
        header, metrics = self.horizontalHeader(), self.fontMetrics()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, cells in enumerate(zip(grid.header, *grid.rows, strict=True)):
            if index:  # they only widen, so that moving numbers do not shake the table
                width = max(map(metrics.horizontalAdvance, nlargest(8, cells, key=len))) + 16
                header.resizeSection(index, max(width, header.sectionSize(index) * same_columns))


class Page(QTextBrowser):
    """Rich text that keeps its place when it is rewritten."""

    def __init__(self, name: str) -> None:
        super().__init__()
        described(self, name).setToolTip("")
        self.setOpenLinks(False)

    def show_html(self, html: str) -> None:
        place = self.verticalScrollBar().value()
        self.setHtml(html)
        self.verticalScrollBar().setValue(place)


def muted(text: object) -> str:
    return f'<span style="color: {theme.current()["muted"]}">{escape(str(text))}</span>'


def grid_html(grid: TextTable, width: str = "") -> str:
    def line(cells: Sequence[str]) -> str:
        sides = ["left", *["right"] * (len(cells) - 1)]
        style = "padding: 1px 7px; white-space: nowrap"
        tags = (
            f'<td align="{s}" style="{style}">{c}</td>' for s, c in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(tags)}</tr>"

    lines = [line([*map(muted, grid.header)]), *(line([*map(escape, row)]) for row in grid.rows)]
    return f'<table width="{width}" cellspacing="0">{"".join(lines)}</table>'
