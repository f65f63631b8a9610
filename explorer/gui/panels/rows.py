"""The open table's rows."""

from explorer.gui.controls.rows import RowsView
from explorer.gui.controls.widgets import column, label
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _


class RowsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.rows = RowsView()
        caption = _("Rows are numbered by their line in the file. Those struck out are left out.")
        self.setLayout(column(self.rows, label(caption, "caption", wrap=True), margin=4, gap=3))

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
