"""The Compare page: the table of the study's models."""

from PySide6.QtCore import QModelIndex, Qt

from explorer.gui.controls.grids import GridView
from explorer.gui.model.parts import AdviceView, TablePanel
from explorer.gui.view import Driver
from explorer.messages import _
from explorer.session.pages import comparison as page
from explorer.study.selection.comparison import Contender


class ComparisonPanel(TablePanel):
    def __init__(self, driver: Driver) -> None:
        tips = (
            _("Runs that differ only in how they descend are one model."),
            _("Under lasso, those whose θ is not 0."),
            _("Training rows"),
            _("The RMSE of the exact answer on its training rows."),
            _("The RMSE where each fold of those rows is predicted by a fit to the others."),
            _("Validated RMSE less that of the model now chosen, with a 95% interval."),
        )
        super().__init__(driver, _("Models"), tips)
        self.table.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(self._restore)
        self.table.activated.connect(self._restore)
        self._entries: list[Contender] = []
        self.body.insertWidget(0, AdviceView(driver, page.comparison_advice, lines=2))

    def inputs(self) -> tuple[object, ...]:
        return page.comparison_on_show(self.study), self._coming

    def refresh(self) -> None:
        if found := page.comparison_on_show(self.study):
            self._entries = found.in_order
            caption = _("Errors are RMSE in each target's own units. Click a model to restore it.")
            self.show_table(found.grid(), caption)
            self.table.selectRow(self._entries.index(found.entries[0]))
        elif not self._coming:
            self.release()

    def release(self) -> None:
        self._entries = []
        super().release()

    @property
    def _coming(self) -> bool:
        return self.study.preparation.pending or self.study.derived(page.COMPARISON).pending

    def _restore(self, index: QModelIndex) -> None:
        page.restore(self.study, self._entries[index.row()])
