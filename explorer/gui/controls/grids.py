"""Scrolling tables of words, of any length."""

from collections.abc import Mapping, Sequence
from heapq import nlargest

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

from explorer.gui.controls.widgets import fitting, tooltip
from explorer.study.explain.coefficients import TextTable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_PADDING = 18
_LEAST_NAME_LETTERS = 22


class GridModel(QAbstractTableModel):
    grid = TextTable((), ())
    tips: Mapping[str, str]  # by heading
    names: Sequence[str] = ()  # of the rows, as they fit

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
        cell = self.grid.rows[index.row()][index.column()]
        if role == Role.DisplayRole:
            return cell if index.column() else self.names[index.row()]
        if role == Role.TextAlignmentRole:
            return RIGHT if index.column() else LEFT
        return tooltip(cell) if role == Role.ToolTipRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.grid.header):
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if section else LEFT
        if role == Role.ToolTipRole and (tip := self.tips.get(self.grid.header[section])):
            return tooltip(tip)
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
    """A table whose first column names the rows, and takes the width that the others leave."""

    def __init__(self, name: str, tips: Mapping[str, str]) -> None:
        super().__init__()
        self._model = GridModel(self)
        self._model.tips = tips
        self._fitted: object = None
        self._widths: list[int] = []
        self.setModel(self._model)
        plain_table(self, name)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.setMinimumHeight(self.fontMetrics().height() * 3)

    def show_grid(self, grid: TextTable) -> None:
        metrics = self.fontMetrics()
        widths = [
            max(map(metrics.horizontalAdvance, nlargest(8, cells, key=len))) + _PADDING
            for cells in zip(grid.header, *grid.rows, strict=True)
        ]
        if grid.header == self._model.grid.header:  # moving numbers must not shake the table
            widths[1:] = map(max, widths[1:], self._widths[1:])
        self._widths = widths
        self._fit(grid)

    def _fit(self, grid: TextTable) -> None:
        metrics, sizes = self.fontMetrics(), self._sizes()
        names = [row[0] for row in grid.rows]
        if self._fitted != (names, sizes[0]):
            self._fitted = names, sizes[0]
            self._model.names = fitting(names, metrics, sizes[0] - _PADDING + 6)
        self._model.show(grid)
        for index, size in enumerate(sizes):
            self.setColumnWidth(index, size)

    def _sizes(self) -> list[int]:
        """The columns' widths. If the names would get too little, the table scrolls sideways."""
        (wanted, *figures), room = self._widths, self.viewport().width()
        least = self.fontMetrics().horizontalAdvance("0") * _LEAST_NAME_LETTERS
        name = min(wanted, max(least, room - sum(figures)))
        spare = max(0, room - name - sum(figures)) // len(self._widths)
        return [width + spare for width in (name, *figures)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._widths:
            self._fit(self._model.grid)
