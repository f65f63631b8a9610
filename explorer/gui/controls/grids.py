"""Scrolling tables of words, of any length."""

from collections.abc import Mapping, Sequence
from heapq import nlargest

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from explorer.gui.controls import ui
from explorer.study.explain.coefficients import TextTable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
DISPLAY = Role.DisplayRole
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
            last = self.index(len(grid.rows) - 1, len(grid.header) - 1)
            self.dataChanged.emit(self.index(0, 0), last)
        else:
            self.beginResetModel()
            self.grid = grid
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header)

    def data(self, index: Index, role: int = DISPLAY) -> object:
        cell = self.grid.rows[index.row()][index.column()]
        if role == DISPLAY:
            return cell if index.column() else self.names[index.row()]
        if role == Role.TextAlignmentRole:
            return RIGHT if index.column() else LEFT
        return ui.tooltip(cell) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.grid.header):
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if section else LEFT
        if role == Role.ToolTipRole and (tip := self.tips.get(self.grid.header[section])):
            return ui.tooltip(tip)
        return self.grid.header[section] if role == DISPLAY else None


class PlainTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName(name)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)


class RowTable(PlainTable):
    """A table of a file's lines or rows, in which a whole row is picked."""

    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        ui.with_role(self, "boxed").setCornerButtonEnabled(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.picked.emit(current.row())

    def go_to(self, row: int | None, column: int, again: bool = False) -> None:
        """Pick a row and centre it, unless it is picked already. With no row, pick none."""
        if row is None:
            self.clearSelection()
        elif again or row != self.currentIndex().row() or not self.selectedIndexes():
            index, flags = self.model().index(row, column), QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
            self.scrollTo(index, self.ScrollHint.PositionAtCenter)


def replace_model(view: QAbstractItemView, model: QAbstractItemModel | None) -> None:
    """Give a view another model, and delete the last, which may hold a huge table."""
    old = view.model()
    view.setModel(model)
    if old:
        old.deleteLater()


class GridView(PlainTable):
    """A table whose first column names the rows, and takes the width that the others leave."""

    def __init__(self, name: str, tips: Mapping[str, str]) -> None:
        super().__init__(name)
        self._model = GridModel(self)
        self._model.tips = tips
        self._fitted: object = None
        self._widths: list[int] = []
        self.setModel(self._model)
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
            self._model.names = ui.fitting(names, metrics, sizes[0] - _PADDING + 6)
        self._model.show(grid)
        for index, size in enumerate(sizes):
            self.setColumnWidth(index, size)

    def _sizes(self) -> list[int]:
        """The columns' widths. If the names would get too little, the table scrolls sideways."""
        (wanted, *figures), room = self._widths, self.viewport().width()
        least = ui.digits(self, _LEAST_NAME_LETTERS)
        name = min(wanted, max(least, room - sum(figures)))
        spare = max(0, room - name - sum(figures)) // len(self._widths)
        return [width + spare for width in (name, *figures)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._widths:
            self._fit(self._model.grid)
