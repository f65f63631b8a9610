"""The table of the study's models, and the plots that come with a sentence."""

from PySide6.QtCore import QModelIndex, Qt

from explorer.gui.controls.grids import GridView
from explorer.gui.controls.layouts import column
from explorer.gui.controls.widgets import label
from explorer.gui.model.advice import AdviceView
from explorer.gui.view import Driver, View
from explorer.messages import _, say
from explorer.session.pages.comparison import (
    COMPARISON,
    comparison_advice,
    comparison_on_show,
    restore,
)
from explorer.study.explain.coefficients import TextTable
from explorer.study.selection.comparison import Entry


class ComparisonPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        tips = (
            _("Runs that differ only in how they descend are one model."),
            _("Under lasso, those whose θ is not 0."),
            _("Training rows"),
            _("The RMSE of the exact answer on its training rows."),
            _("The RMSE where each fold of those rows is predicted by a fit to the others."),
            _("Validated RMSE less that of the model now chosen, with a 95% interval."),
        )
        self.table = GridView(_("Models"), tips)
        self.table.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(self._restore)
        self.table.activated.connect(self._restore)
        self.caption = label(role="caption", wrap=True)
        self.caption.setContentsMargins(6, 0, 6, 2)
        self._entries: list[Entry] = []
        sentence = AdviceView(driver, comparison_advice, lines=2)
        layout = column(sentence, self.table, self.caption, gap=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def inputs(self) -> tuple[object, ...]:
        return comparison_on_show(self.study), self._coming

    def refresh(self) -> None:
        if found := comparison_on_show(self.study):
            self._entries = found.in_order
            self.table.show_grid(found.grid())
            self.table.selectRow(self._entries.index(found.entries[0]))
            caption = say(
                "Errors are RMSE in each target's own units. Click a model to restore it."
            )
            self.caption.setText(str(caption))
        elif not self._coming:
            self.release()

    def release(self) -> None:
        self._entries = []
        self.table.show_grid(TextTable(("",), ()))
        self.caption.clear()

    @property
    def _coming(self) -> bool:
        return self.study.preparation.pending or self.study.derived(COMPARISON).pending

    def _restore(self, index: QModelIndex) -> None:
        restore(self.study, self._entries[index.row()])
