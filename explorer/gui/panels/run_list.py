"""The runs so far, and the comparisons that make more."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPixmap, QShortcut
from PySide6.QtWidgets import QHeaderView, QToolButton, QTreeWidget, QTreeWidgetItem

from explorer.gui import theme
from explorer.gui.grids import RIGHT
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import STRETCH, column, icon_button, row, tooltip, with_role
from explorer.messages import _, format_count, format_number, say
from explorer.study.run import OUTCOMES, Run

_NAME, _OUTCOME, _EPOCHS, _COST, _HELD, _SETTINGS = range(6)


class RunsPanel(View):
    def __init__(self, state: State, comparisons: list[QAction]) -> None:
        super().__init__(state)
        self._runs: list[Run] = []
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setAccessibleName(_("Runs"))
        self.tree.setHeaderLabels(
            [_("run"), _("outcome"), _("epochs"), "J", _("hold-out J"), _("settings")]
        )
        for index in (_EPOCHS, _COST, _HELD):
            self.tree.headerItem().setTextAlignment(index, RIGHT)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.tree.currentItemChanged.connect(self._show)
        self.tree.itemChanged.connect(self._relabel)
        self.tree.itemDoubleClicked.connect(self.rename)
        for key, act in (("F2", self.rename), ("Del", self.delete)):
            QShortcut(key, self.tree, act, context=Qt.ShortcutContext.WidgetShortcut)
        self._edits = [
            icon_button("pencil-outline", _("Rename this run (F2)"), self.rename),
            icon_button("restore", _("Restore this run's settings"), self.restore),
            icon_button("trash-can-outline", _("Delete this run (Del)"), self.delete),
        ]
        buttons = [with_role(QToolButton(), "link") for _action in comparisons]
        for button, action in zip(buttons, comparisons, strict=True):
            button.setDefaultAction(action)
            button.setMinimumWidth(40)
        self.setLayout(
            column(self.tree, row(*buttons, STRETCH, *self._edits, margin=2, gap=4), gap=0)
        )

    def inputs(self) -> tuple[object, ...]:
        runs = self.desk.runs
        return runs.moment and runs.moment.run, runs.revision()

    def refresh(self) -> None:
        runs = self.desk.runs
        with QSignalBlocker(self.tree):
            if runs.all != self._runs:
                self._runs = [*runs.all]
                self.tree.clear()
                self.tree.addTopLevelItems([_item(run) for run in self._runs])
            for index, run in enumerate(self._runs):
                if item := self.tree.topLevelItem(index):
                    _fill(item, run)
                    if (
                        runs.moment
                        and run is runs.moment.run
                        and item is not self.tree.currentItem()
                    ):
                        self.tree.setCurrentItem(item)
        self.tree.setColumnHidden(_HELD, not any(run.holdout_cost for run in self._runs))
        for button in self._edits:
            button.setEnabled(runs.moment is not None)

    def release(self) -> None:
        with QSignalBlocker(self.tree):
            self.tree.clear()
        self._runs = []

    def rename(self) -> None:
        if item := self.tree.currentItem():
            self.tree.editItem(item, _NAME)

    def restore(self) -> None:
        if moment := self.desk.runs.moment:
            self.desk.setup.use(moment.run.dataset.selection, moment.run.settings)

    def delete(self) -> None:
        if moment := self.desk.runs.moment:
            self.desk.runs.delete(moment.run)

    def _run_of(self, item: QTreeWidgetItem | None) -> Run | None:
        run = self._runs[self.tree.indexOfTopLevelItem(item)] if item else None
        return run if run in self.desk.runs.all else None  # the list is a frame behind

    def _show(self, item: QTreeWidgetItem | None) -> None:
        if run := self._run_of(item):
            self.desk.runs.show(run)

    def _relabel(self, item: QTreeWidgetItem) -> None:
        if run := self._run_of(item):
            name = run.name if item.text(_NAME) == run.title else item.text(_NAME)
            self.desk.runs.relabel(run, name, item.checkState(_NAME) != Qt.CheckState.Checked)


def _item(run: Run) -> QTreeWidgetItem:
    item = QTreeWidgetItem()
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    swatch = QPixmap(10, 10)
    swatch.fill(QColor(theme.current().plots.colour(run.number)))
    item.setIcon(_NAME, QIcon(swatch))
    item.setToolTip(_NAME, tooltip(_("Untick to hide this run from the other runs' plots.")))
    selection = run.dataset.selection
    columns = say("{target} from {features}", target=selection.target, features=selection.features)
    item.setText(_SETTINGS, str(run.describe()))
    item.setToolTip(_SETTINGS, tooltip(f"{columns}; {run.describe()}"))
    for index in (_EPOCHS, _COST, _HELD):
        item.setTextAlignment(index, RIGHT)
    return item


def _fill(item: QTreeWidgetItem, run: Run) -> None:
    epoch, position = run.history.latest
    item.setText(_NAME, run.title)
    item.setCheckState(_NAME, Qt.CheckState.Unchecked if run.hidden else Qt.CheckState.Checked)
    item.setText(_OUTCOME, str(OUTCOMES[run.outcome]))
    item.setText(_EPOCHS, format_count(epoch))
    item.setText(_COST, format_number(position.cost, 5))
    held = run.history.holdout_costs
    item.setText(_HELD, "" if held is None else format_number(float(held[epoch]), 5))
