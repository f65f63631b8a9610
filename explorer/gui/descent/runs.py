"""The list of a study's runs, with the commands that compare and edit them."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QShortcut
from PySide6.QtWidgets import QHeaderView, QMenu, QToolButton, QTreeWidget, QTreeWidgetItem

from explorer.gui import theme
from explorer.gui.controls.grids import RIGHT
from explorer.gui.controls.layouts import STRETCH, column, holding, row
from explorer.gui.controls.widgets import (
    action_button,
    icon_button,
    link,
    narrowable,
    tooltip,
    with_role,
)
from explorer.gui.menus import drop_down
from explorer.gui.plots.marks import badge_picture
from explorer.gui.view import Driver, View
from explorer.messages import _, format_count, format_number, say
from explorer.session.commands import COMPARISONS, RUN_EDITS
from explorer.session.core import edits
from explorer.study.charts.palette import badge
from explorer.study.run import OUTCOMES, Run

_NAME, _OUTCOME, _EPOCHS, _COST, _HELD, _SETTINGS = range(6)
_SWATCH_SHARPNESS = 2.0


class RunsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._numbers: list[int] = []
        actions = driver.commands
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
        delete = actions["delete_run"].trigger
        for key, act in ("F2", self.rename), ("Del", delete), ("Backspace", delete):
            QShortcut(key, self.tree, act, context=Qt.ShortcutContext.WidgetShortcut)
        self._rename = icon_button("pencil-outline", _("Rename this run (F2)"), self.rename)
        links = (_button(action, "link") for action in actions.group(COMPARISONS))
        self.links = narrowable(holding(row(*links, STRETCH, gap=4)))
        self.compare = link(_("Compare") + " ▾", lambda: None)
        drop_down(self.compare, menu := QMenu(self, toolTipsVisible=True))
        actions.fill(menu, COMPARISONS)
        changes = (_button(action, "icon") for action in actions.group(RUN_EDITS))
        parts = self.links, self.compare, STRETCH, self._rename, *changes
        buttons = row(*parts, margin=2, gap=4, grow=self.links)
        self.setLayout(column(self.tree, buttons, gap=0))

    def inputs(self) -> tuple[object, ...]:
        return self.study.view.shown, self.study.revision(), self.width()

    def refresh(self) -> None:
        runs = self.study.document.runs
        with QSignalBlocker(self.tree):
            if (numbers := [run.number for run in runs]) != self._numbers:
                self._numbers = numbers
                self.tree.clear()
                self.tree.addTopLevelItems([_item(run) for run in runs])
            for index, run in enumerate(runs):
                if item := self.tree.topLevelItem(index):
                    _fill(item, run, run.title_among(runs))
                    if run.number == self.study.view.shown and item is not self.tree.currentItem():
                        self.tree.setCurrentItem(item)
        self.tree.setColumnHidden(_HELD, not any(run.holdout_cost for run in runs))
        self._rename.setEnabled(bool(runs))
        icons = (len(RUN_EDITS) + 2) * self._rename.sizeHint().width()
        self.links.setVisible(self.links.sizeHint().width() + icons <= self.width())
        self.compare.setVisible(self.links.isHidden())  # links that would be cut become a menu

    def rename(self) -> None:
        if item := self.tree.currentItem():
            self.tree.editItem(item, _NAME)

    def _run_of(self, item: QTreeWidgetItem | None) -> Run | None:
        number = self._numbers[self.tree.indexOfTopLevelItem(item)] if item else None
        return self.study.document.run(number)  # the list is a frame behind

    def _show(self, item: QTreeWidgetItem | None) -> None:
        if run := self._run_of(item):
            self.study.playback.show(run.number)

    def _relabel(self, item: QTreeWidgetItem) -> None:
        if run := self._run_of(item):
            title = run.title_among(self.study.document.runs)
            name = run.name if item.text(_NAME) == title else item.text(_NAME)
            hidden = item.checkState(_NAME) != Qt.CheckState.Checked
            self.study.edit(edits.relabel_run, run.number, name, hidden)


def swatch(run: Run) -> QIcon:
    colour = QColor(theme.current().plots.colour(run.number))
    picture = badge_picture(badge(run.number), 11, colour, _SWATCH_SHARPNESS)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt tints it
    return icon


def _button(action: QAction, role: str) -> QToolButton:
    return with_role(action_button(action, Qt.ToolButtonStyle.ToolButtonIconOnly), role)


def _item(run: Run) -> QTreeWidgetItem:
    item = QTreeWidgetItem()
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setIcon(_NAME, swatch(run))
    item.setToolTip(_NAME, tooltip(_("Untick to hide this run from the other runs' plots.")))
    for index in (_EPOCHS, _COST, _HELD):
        item.setTextAlignment(index, RIGHT)
    return item


def _fill(item: QTreeWidgetItem, run: Run, title: str) -> None:
    curve = run.history.curve()
    item.setText(_NAME, title)
    item.setCheckState(_NAME, Qt.CheckState.Unchecked if run.hidden else Qt.CheckState.Checked)
    item.setText(_OUTCOME, str(OUTCOMES[run.outcome]))
    item.setText(_EPOCHS, format_count(int(curve.epochs[-1])))
    item.setText(_COST, format_number(float(curve.costs[-1]), 5))
    held = curve.holdout_costs
    item.setText(_HELD, "" if held is None else format_number(float(held[-1]), 5))
    selection = run.dataset.selection
    columns = say("{target} from {features}", target=selection.target, features=selection.inputs)
    item.setText(_SETTINGS, str(run.describe()))
    item.setToolTip(_SETTINGS, tooltip(f"{columns}; {run.describe()}"))
