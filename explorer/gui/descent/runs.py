"""A study's runs: their list, and the strip under the plots with their chips and timeline."""

from itertools import zip_longest

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QSpinBox,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.grids import RIGHT
from explorer.gui.controls.sliders import PlainSlider
from explorer.gui.menus import drop_down
from explorer.gui.plots.marks import badge_picture
from explorer.gui.view import Driver, View
from explorer.messages import (
    _,
    at_most,
    distinct_names,
    format_count,
    format_number,
    say,
    shortened,
)
from explorer.session.commands import COMPARISONS, RUN_EDITS
from explorer.session.core import edits
from explorer.session.core.view_state import MODEL
from explorer.session.editing.settings import shows_descent
from explorer.session.playback import Replaying
from explorer.session.study import OpenStudy
from explorer.study.charts.palette import badge
from explorer.study.run import OUTCOMES, Run
from explorer.study.selection.comparison import descriptions

_NAME, _OUTCOME, _EPOCHS, _COST, _HELD, _SETTINGS = range(6)
_SWATCH_SHARPNESS = 2.0
_SHARE_BESIDE, _SHARE_ALONE = 0.36, 0.88  # of the strip, that the chips may take
_MODEL_LETTERS = 48


class RunsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._numbers: list[int] = []
        actions = driver.commands
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setAccessibleName(_("Runs"))
        titles = [_("run"), _("outcome"), _("epochs"), "J", _("hold-out J"), _("settings")]
        self.tree.setHeaderLabels(titles)
        for index in (_EPOCHS, _COST, _HELD):
            self.tree.headerItem().setTextAlignment(index, RIGHT)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.tree.currentItemChanged.connect(self._show)
        self.tree.itemChanged.connect(self._relabel)
        self.tree.itemDoubleClicked.connect(self.rename)
        ui.on_keys(self.tree, self.rename, "F2")
        ui.on_keys(self.tree, actions["delete_run"].trigger, "Del", "Backspace")
        self._rename = ui.icon_button("pencil-outline", _("Rename this run (F2)"), self.rename)
        links = (_button(action, "link") for action in actions.group(COMPARISONS))
        self.links = ui.narrowable(ui.holding(ui.row(*links, ui.STRETCH, gap=4)))
        self.compare = ui.link(_("Compare") + " ▾", lambda: None)
        drop_down(self.compare, menu := QMenu(self, toolTipsVisible=True))
        actions.fill(menu, COMPARISONS)
        changes = (_button(action, "icon") for action in actions.group(RUN_EDITS))
        parts = self.links, self.compare, ui.STRETCH, self._rename, *changes
        buttons = ui.row(*parts, margin=2, gap=4, grow=self.links)
        self.setLayout(ui.column(self.tree, buttons, gap=0))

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
    return ui.with_role(ui.action_button(action, Qt.ToolButtonStyle.ToolButtonIconOnly), role)


def _item(run: Run) -> QTreeWidgetItem:
    item = QTreeWidgetItem()
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setIcon(_NAME, swatch(run))
    item.setToolTip(_NAME, ui.tooltip(_("Untick to hide this run from the other runs' plots.")))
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
    item.setToolTip(_SETTINGS, ui.tooltip(f"{columns}; {run.describe()}"))


def _has_timeline(study: OpenStudy) -> bool:
    """Whether the timeline shows. Model folds it away, if the θ on show is a run's last."""
    moment = study.moment
    midway = moment and (moment.run.outcome is None or moment.epoch < moment.run.history.epoch)
    return shows_descent(study) or bool(midway)


class Timeline(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _has_timeline)
        self.replay = ui.icon_button(
            "replay", _("Replay this run"), lambda: self.study.playback.toggle_replay()
        )
        self._icons = theme.icon("replay", "muted"), theme.icon("pause", "muted")
        tip = _("Drag, or use the arrow keys, to see any epoch. Every view follows.")
        self.slider = ui.described(PlainSlider(), _("Timeline"), tip)
        self.epoch = ui.described(QSpinBox(), _("Epoch"), tip)
        self.epoch.setKeyboardTracking(False)
        self.epoch.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.epoch.setMinimumWidth(ui.digits(self, 12))
        self.epoch.setGroupSeparatorShown(True)
        self._total, self.cost = ui.label(role="muted"), ui.label(role="title")
        self.cost.setFixedWidth(ui.digits(self, 16))
        self.cost.setAlignment(RIGHT)
        for control in (self.slider, self.epoch):
            control.valueChanged.connect(lambda epoch: self.study.playback.seek(epoch))
        readings = self.epoch, self._total, self.cost
        self.setLayout(ui.row(self.replay, ui.label(_("Epoch")), self.slider, *readings, gap=6))

    def inputs(self) -> tuple[object, ...]:
        return self.study.moment, self._replaying, self.study.revision()

    @property
    def _replaying(self) -> bool:
        return isinstance(self.study.playback.phase, Replaying)

    def refresh(self) -> None:
        moment = self.study.moment
        self.setEnabled(moment is not None)
        icon = self._icons[self._replaying]
        # Setting an icon or a maximum lays out the whole window, even if it is the same one.
        if icon.cacheKey() != self.replay.icon().cacheKey():
            self.replay.setIcon(icon)
        last = max(moment.run.descent.last_epoch, 1) if moment else 0
        if moment and moment.run.outcome:
            last = moment.run.history.epoch
        self.slider.setPageStep(max(1, last // 10))
        for control in (self.slider, self.epoch):
            with QSignalBlocker(control):
                if control.maximum() != last:
                    control.setMaximum(last)
                control.setValue(moment.epoch if moment else 0)
        total = say("of {last}", last=last)
        if moment and moment.update:
            updates = moment.run.plan.rule.updates_per_epoch
            total = say(
                "of {last}, plus {update} of {updates} updates",
                last=last,
                update=moment.update,
                updates=updates,
            )
        self._total.setText(str(total))
        self.cost.setText(f"J = {format_number(moment.cost)}" if moment else "")


class RunChips(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.list = ui.with_role(QListWidget(), "chips")
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setAccessibleName(_("Runs"))
        self.list.setIconSize(QSize(10, 10))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setFixedHeight(self.fontMetrics().height() + 10)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions(driver.commands.group(RUN_EDITS))
        self.list.currentRowChanged.connect(self._show)
        self.setLayout(ui.row(self.list, ui.STRETCH, gap=0))
        self.setMinimumWidth(1)  # or its chips would keep the window wide

    def inputs(self) -> tuple[object, ...]:
        runs = self.study.document.runs
        view = self.study.view
        return runs, [run.outcome for run in runs], view.shown, view.workspace, self._room()

    def refresh(self) -> None:
        study, runs = self.study, self.study.document.runs
        models = descriptions(runs) if runs and study.view.workspace == MODEL else []
        names = distinct_names(models, at_most(_MODEL_LETTERS))
        with QSignalBlocker(self.list):
            self.list.clear()
            for run, model, name in zip_longest(runs, models, names):
                brief = f"{run.number}: {name}" if name and not run.name else run.title_among(runs)
                item = QListWidgetItem(swatch(run), shortened(brief, 52), self.list)
                about = model or run.describe()
                item.setToolTip(ui.tooltip(f"{run.title}: {about}; {OUTCOMES[run.outcome]}"))
                if run.number == study.view.shown:
                    self.list.setCurrentItem(item)
        if self._width() > self._room():  # the others keep their shape and number
            for index, run in enumerate(runs):
                if run.number != study.view.shown:
                    self.list.item(index).setText(str(run.number))
        self.list.setFixedWidth(min(self._width(), self._room()))
        self.list.setVisible(bool(self.list.count()))
        self.list.scrollTo(self.list.currentIndex())

    def _width(self) -> int:
        chips = (self.list.model().index(place, 0) for place in range(self.list.count()))
        return 4 + sum(self.list.sizeHintForIndex(chip).width() for chip in chips)

    def _room(self) -> int:
        strip = self.parentWidget()
        share = _SHARE_BESIDE if _has_timeline(self.study) else _SHARE_ALONE
        return round(strip.width() * share) if strip else 0

    def _show(self, index: int) -> None:
        runs = self.study.document.runs
        if 0 <= index < len(runs):  # the list is a frame behind
            self.study.playback.show(runs[index].number)


class Transport(QWidget):
    def __init__(self, driver: Driver) -> None:
        super().__init__()
        runs = ui.link(_("Runs"), driver.commands["runs"].trigger, _("List all the runs"))
        timeline = Timeline(driver)
        strip = ui.row(runs, RunChips(driver), timeline, ui.STRETCH, gap=4, grow=timeline)
        strip.addStrut(timeline.sizeHint().height())
        self.setLayout(strip)
