"""The open table's rows."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShortcut

from explorer.gui.controls.rows import RowsView
from explorer.gui.controls.widgets import column, label
from explorer.gui.driver import Driver
from explorer.gui.panels.renaming import ask_name
from explorer.gui.view import View
from explorer.messages import _


class RowsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.rows = RowsView()
        caption = _("Rows are numbered by their line in the file. Those struck out are left out.")
        self.setLayout(column(self.rows, label(caption, "caption", wrap=True), margin=4, gap=3))
        self.rows.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        QShortcut("F2", self.rows, self._rename, context=Qt.ShortcutContext.WidgetShortcut)

    def _rename(self, place: int | None = None) -> None:
        header = self.rows.horizontalHeader()
        place = max(0, self.rows.currentIndex().column()) if place is None else place
        at = QPoint(header.sectionViewportPosition(place), 0)
        ask_name(self.session, self.study.document.table.names[place], header, at)

    def inputs(self) -> tuple[object, ...]:
        study = self.study
        return study.document.table, study.preparation.dataset, study.view.marked_row

    def release(self) -> None:
        self.rows.show_table(None)

    def refresh(self) -> None:
        dataset, marked = self.study.preparation.dataset, self.study.view.marked_row
        self.rows.show_table(self.study.document.table, dataset.left_out if dataset else None)
        if marked is not None:
            self.rows.selectRow(marked)
            self.rows.scrollTo(self.rows.currentIndex(), self.rows.ScrollHint.PositionAtCenter)
