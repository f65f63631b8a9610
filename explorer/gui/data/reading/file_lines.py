"""The file as it was written, with what each line was taken for."""

from functools import partial

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QPoint, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetrics
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from explorer.gui import theme
from explorer.gui.controls.grids import ROOT, Index, Role, plain_table
from explorer.gui.controls.layouts import STRETCH, column, row
from explorer.gui.controls.widgets import button, label, literal, with_role
from explorer.gui.menus import pop_up
from explorer.messages import _, say
from explorer.session.editing.columns import MenuEntry
from explorer.session.pages.reading import Reading, Reread, line_rereads
from explorer.tables.io.excerpt import Excerpt
from explorer.tables.io.workbooks.sheet import column_letters
from explorer.tables.overrides import Role as LineRole
from explorer.tables.table import Column

_ROLES = {
    LineRole.HEADER: say("header"),
    LineRole.SUSPECT: say("total?"),
    LineRole.SKIPPED: say("skipped"),
}
_SHOWN_CHARS = 2_000
_MEASURED_ROWS, _MEASURED_COLUMNS = 100, 100
_CELL_LETTERS = 18


class LinesModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, reading: Reading, excerpt: Excerpt) -> None:
        super().__init__(parent)
        self.reading, self.excerpt = reading, excerpt
        self.font = QFont(parent.font())
        if not excerpt.has_cells:
            self.font.setFamily(
                QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
            )
        self._bold = QFont(self.font)
        self._bold.setBold(True)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.excerpt.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.excerpt.width

    def text(self, at: int, position: int = 0) -> str:
        cells = self.excerpt.cells(at)
        return cells[position][:_SHOWN_CHARS].expandtabs() if position < len(cells) else ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role not in (Role.FontRole, Role.ForegroundRole, Role.BackgroundRole):
            return None
        line = self.excerpt.line(index.row())
        taken, colours = self.reading.role(line), theme.current()
        if role == Role.FontRole:
            return self._bold if taken is LineRole.HEADER else self.font
        left_out = taken in (LineRole.SKIPPED, LineRole.SUSPECT)
        if role == Role.ForegroundRole:
            return QColor(colours["muted" if left_out else "text"])
        if line in self.reading.marks.flagged:
            return QColor(colours["warning_tint"])
        return QColor(colours["window"]) if left_out else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return column_letters(section)
        line = self.excerpt.line(section)
        taken = self.reading.role(line)
        return f"{line or ''}  {_ROLES.get(taken, '') if taken else ''}"


class _LinesView(QTableView):
    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        """Picking a long line must not scroll it sideways."""
        across = self.horizontalScrollBar().value()
        super().scrollTo(index, hint)
        if self.model().columnCount() == 1:
            self.horizontalScrollBar().setValue(across)


class FileLines(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view = view = with_role(_LinesView(), "boxed")
        plain_table(view, _("Lines of the file"))
        view.setTextElideMode(Qt.TextElideMode.ElideRight)
        view.setSelectionBehavior(view.SelectionBehavior.SelectRows)
        view.setSelectionMode(view.SelectionMode.SingleSelection)
        view.setCornerButtonEnabled(False)
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.verticalHeader().setHighlightSections(False)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._open_menu)
        self._model: LinesModel | None = None
        self._reading: Reading | None = None
        self._shown_line: int | None = None
        tip = _("Read the file again, with the line that is picked taken this way.")
        self.buttons = [button("", partial(self._take, at), tip) for at in range(3)]
        hint = _("Click a line to make it the header or the last row, or to restore it.")
        self.hint = label(hint, "caption", wrap=True)
        below = row(self.hint, *self.buttons, STRETCH, gap=4)
        below.setStretch(0, 100)
        below.addStrut(2 * self.fontMetrics().height())  # the hint and the buttons take turns
        self.setLayout(column(view, below, margin=4, gap=4))

    def show_reading(self, reading: Reading | None) -> None:
        self._reading = reading
        excerpt = reading.excerpt() if reading else None
        if excerpt is not (self._model and self._model.excerpt):
            self._set_model(
                LinesModel(self.view, reading, excerpt) if reading and excerpt else None
            )
        if reading is None:
            return
        for each, reread in zip(self.buttons, self._rereads(), strict=True):
            each.setText(literal(reread.label))
            each.setEnabled(reread.options is not None)
            each.setVisible(reading.marks.line is not None)
        self.hint.setVisible(reading.marks.line is None)
        self._go_to(reading.marks.line, reading.marked_column())
        self.view.viewport().update()
        self.view.verticalHeader().viewport().update()

    def _set_model(self, model: LinesModel | None) -> None:
        old, self._model, self._shown_line, view = self._model, model, None, self.view
        view.setModel(model)
        if old:
            old.deleteLater()
        if model is None:
            return
        view.selectionModel().currentChanged.connect(self._pick)
        excerpt, header = model.excerpt, view.horizontalHeader()
        view.setShowGrid(excerpt.has_cells)
        header.setVisible(excerpt.has_cells)
        header.setStretchLastSection(not excerpt.has_cells)
        last = excerpt.line(excerpt.row_count - 1) if excerpt.row_count else 0
        tags = (view.fontMetrics().horizontalAdvance(f"{last}  {tag}") for tag in _ROLES.values())
        view.verticalHeader().setFixedWidth(max(tags) + 14)
        self._fit_columns(model)

    def _fit_columns(self, model: LinesModel) -> None:
        """To the first and last lines. A title among cells may run over."""
        excerpt, header = model.excerpt, self.view.horizontalHeader()
        letter, every = QFontMetrics(model.font).horizontalAdvance("0"), range(excerpt.row_count)
        if not excerpt.has_cells:
            lines = (model.text(at) for at in (*every[:_MEASURED_ROWS], *every[-_MEASURED_ROWS:]))
            header.setMinimumSectionSize(letter * (max(map(len, lines), default=0) + 2))
            header.resizeSection(0, header.minimumSectionSize())
            return
        header.setMinimumSectionSize(-1)
        for position in range(min(excerpt.width, _MEASURED_COLUMNS)):
            cells = (model.text(at, position) for at in every[:_MEASURED_ROWS])
            letters = min(max(map(len, cells), default=0), _CELL_LETTERS)
            header.resizeSection(position, letter * (letters + 2))

    def _go_to(self, line: int | None, flagged: Column | None) -> None:
        if self._model is None or line == self._shown_line:
            return
        self._shown_line = line
        at = None if line is None else self._model.excerpt.row(line)
        if at is None:
            self.view.clearSelection()
        elif at != self.view.currentIndex().row() or not self.view.selectedIndexes():
            flags = QItemSelectionModel.SelectionFlag
            position = flagged.position if flagged and self._model.excerpt.has_cells else 0
            index = self._model.index(at, position)
            self.view.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
            self.view.scrollTo(index, self.view.ScrollHint.PositionAtCenter)

    def _pick(self, index: Index) -> None:
        if self._model and index.isValid():
            self._shown_line = self._model.excerpt.line(index.row())
            self._model.reading.pick_line(self._shown_line)

    def _rereads(self) -> list[Reread]:
        reading = self._reading
        return line_rereads(reading.table, reading.options, reading.marks.line) if reading else []

    def _take(self, at: int) -> None:
        if self._reading and (options := self._rereads()[at].options):
            self.view.setFocus()  # the button may be about to turn grey
            self._reading.change(options)

    def _open_menu(self, place: QPoint) -> None:
        entries = [
            MenuEntry(reread.label, partial(self._take, at) if reread.options else None)
            for at, reread in enumerate(self._rereads())
        ]
        pop_up([entries], self, self.view.viewport().mapToGlobal(place))
