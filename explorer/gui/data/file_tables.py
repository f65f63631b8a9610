"""A file's own lines, and beside them the table that they gave."""

from functools import partial
from typing import cast

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetrics
from PySide6.QtWidgets import QTableView, QWidget

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.grids import DISPLAY, ROOT, Index, Role, RowTable, replace_model
from explorer.gui.data.rows import RowsModel, RowsView
from explorer.gui.menus import pop_up
from explorer.messages import _, say
from explorer.session.core.view_state import Marks
from explorer.session.editing.columns import MenuEntry
from explorer.session.pages.reading import Reading, Reread, column_rereads, line_rereads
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
            fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            self.font.setFamily(fixed.family())
        self._bold = QFont(self.font)
        self._bold.setBold(True)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.excerpt.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.excerpt.width

    def text(self, at: int, position: int = 0) -> str:
        cells = self.excerpt.cells(at)
        return cells[position][:_SHOWN_CHARS].expandtabs() if position < len(cells) else ""

    def data(self, index: Index, role: int = DISPLAY) -> object:
        if role == DISPLAY:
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

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return column_letters(section)
        line = self.excerpt.line(section)
        taken = self.reading.role(line)
        return f"{line or ''}  {_ROLES.get(taken, '') if taken else ''}"


class _LinesView(RowTable):
    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        """Picking a long line must not scroll it sideways."""
        across = self.horizontalScrollBar().value()
        super().scrollTo(index, hint)
        if self.model().columnCount() == 1:
            self.horizontalScrollBar().setValue(across)


class FileLines(QWidget):
    """The file as it was written, with what each line was taken for."""

    def __init__(self) -> None:
        super().__init__()
        self.view = view = _LinesView(_("Lines of the file"))
        view.setTextElideMode(Qt.TextElideMode.ElideRight)
        view.picked.connect(self._pick)
        view.verticalHeader().setHighlightSections(False)
        ui.on_right_click(view, self._open_menu)
        self._model: LinesModel | None = None
        self._reading: Reading | None = None
        self._shown_line: int | None = None
        tip = _("Read the file again, with the line that is picked taken this way.")
        self.buttons = [ui.button("", partial(self._take, at), tip) for at in range(3)]
        hint = _("Click a line to make it the header or the last row, or to restore it.")
        self.hint = ui.label(hint, "caption", wrap=True)
        below = ui.row(self.hint, *self.buttons, ui.STRETCH, gap=4, grow=self.hint)
        below.addStrut(2 * self.fontMetrics().height())  # the hint and the buttons take turns
        self.setLayout(ui.column(view, below, margin=4, gap=4))

    def show_reading(self, reading: Reading | None) -> None:
        self._reading = reading
        excerpt = reading.excerpt() if reading else None
        if excerpt is not (self._model and self._model.excerpt):
            model = LinesModel(self.view, reading, excerpt) if reading and excerpt else None
            self._set_model(model)
        if reading is None:
            return
        for each, reread in zip(self.buttons, self._rereads(), strict=True):
            each.setText(ui.literal(reread.label))
            each.setEnabled(reread.options is not None)
            each.setVisible(reading.marks.line is not None)
        self.hint.setVisible(reading.marks.line is None)
        self._go_to(reading.marks.line, reading.marked_column())
        self.view.viewport().update()
        self.view.verticalHeader().viewport().update()

    def _set_model(self, model: LinesModel | None) -> None:
        self._model, self._shown_line, view = model, None, self.view
        replace_model(view, model)
        if model is None:
            return
        excerpt, header = model.excerpt, view.horizontalHeader()
        view.setShowGrid(excerpt.has_cells)
        header.setVisible(excerpt.has_cells)
        header.setStretchLastSection(not excerpt.has_cells)
        last = excerpt.line(excerpt.row_count - 1) if excerpt.row_count else 0
        tags = (view.fontMetrics().horizontalAdvance(f"{last}  {tag}") for tag in _ROLES.values())
        view.verticalHeader().setFixedWidth(max(tags) + 14)
        self._fit_columns(model)

    def _fit_columns(self, model: LinesModel) -> None:
        """Size the columns to the first and last lines. A title among cells may run over."""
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
        self.view.go_to(at, flagged.position if flagged and self._model.excerpt.has_cells else 0)

    def _pick(self, row: int) -> None:
        if self._model:
            self._shown_line = self._model.excerpt.line(row)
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


class _ResultModel(RowsModel):
    marks = Marks()

    def data(self, index: Index, role: int = DISPLAY) -> object:
        if role == Role.BackgroundRole:
            name, line = self.table.names[index.column()], self.table.lines[index.row()]
            if line in self.marks.flagged and self.marks.column in (None, name):
                return QColor(theme.current()["warning_tint"])
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        title = super().headerData(section, orientation, role)
        opens_menu = orientation == Qt.Orientation.Horizontal and role == DISPLAY
        return f"{title} ▾" if opens_menu else title


class ResultRows(QWidget):
    """The table that a file gave. A column's heading opens the other ways to read it."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = RowsView(_ResultModel)
        self.rows.picked.connect(self._pick)
        self.rows.horizontalHeader().sectionClicked.connect(self.open_menu)
        self.rows.horizontalHeader().setCursor(Qt.CursorShape.PointingHandCursor)
        ui.on_right_click(self.rows, lambda at: self._open_current())
        ui.on_keys(self.rows, self._open_current, "Return", "Enter")
        self._refusal = ui.label("", "refused", wrap=True)
        self._refusal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._caption = ui.label("", "caption", wrap=True)
        self._reading: Reading | None = None
        self._shown: object = None
        layout = ui.column(self.rows, self._refusal, self._caption, margin=4, gap=3)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_reading(self, reading: Reading | None) -> None:
        self._reading = reading
        table, refusal = (reading.table, reading.refusal) if reading else (None, None)
        self.rows.show_table(table, table.masked if table else None)
        self.rows.setVisible(refusal is None or table is not None)
        ui.show_text(self._refusal, refusal)
        self._caption.setVisible(table is not None)
        if reading is None or table is None:
            return
        hint = _("Click a column's name, or press Enter on a cell, to read it another way.")
        partly = [] if reading.whole else [_("Only the first rows show.")]
        self._caption.setText(" ".join([hint, *partly]))
        marks = reading.marks
        cast(_ResultModel, self.rows.model()).marks = marks
        if self._shown != (self.rows.model(), marks):
            flagged = reading.marked_column()
            at = table.columns.index(flagged) if flagged else max(self.rows.columnAt(0), 0)
            self.rows.go_to(reading.marked_row(), at, again=flagged is not None)
            self._shown = self.rows.model(), marks

    def _pick(self, row: int) -> None:
        if (reading := self._reading) and reading.table:
            reading.pick_line(int(reading.table.lines[row]))
            self._shown = self.rows.model(), reading.marks

    def _open_current(self) -> None:
        self.open_menu(max(self.rows.currentIndex().column(), 0))

    def open_menu(self, at: int) -> None:
        reading, header = self._reading, self.rows.horizontalHeader()
        if reading is None or reading.table is None:
            return
        entries = [
            [
                MenuEntry(r.label, partial(reading.change, r.options or reading.options), r.chosen)
                for r in group
            ]
            for group in column_rereads(reading.table, reading.table.names[at])
        ]
        corner = QPoint(max(header.sectionViewportPosition(at), 0), header.height())
        pop_up(entries, self, header.mapToGlobal(corner))
