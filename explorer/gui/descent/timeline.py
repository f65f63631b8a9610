"""The strip under the plots: a link to the list of runs, a chip for each run, and the timeline."""

from itertools import zip_longest

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSpinBox, QWidget

from explorer.gui import theme
from explorer.gui.controls.grids import RIGHT
from explorer.gui.controls.layouts import STRETCH, row
from explorer.gui.controls.sliders import PlainSlider
from explorer.gui.controls.widgets import (
    described,
    icon_button,
    label,
    link,
    tooltip,
    with_role,
)
from explorer.gui.descent.runs import swatch
from explorer.gui.view import Driver, View
from explorer.messages import _, at_most, distinct_names, format_number, say, shortened
from explorer.session.commands import RUN_EDITS
from explorer.session.core.view_state import MODEL
from explorer.session.editing.settings import shows_descent
from explorer.session.playback.phases import Replaying
from explorer.session.study import OpenStudy
from explorer.study.run import OUTCOMES
from explorer.study.selection.comparison import descriptions

_SHARE_BESIDE, _SHARE_ALONE = 0.36, 0.88  # of the strip, that the chips may take
_MODEL_LETTERS = 48


def _is_wanted(study: OpenStudy) -> bool:
    """Model folds the timeline away, unless the θ on show is not a run's last."""
    moment = study.moment
    midway = moment and (moment.run.outcome is None or moment.epoch < moment.run.history.epoch)
    return shows_descent(study) or bool(midway)


class Timeline(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _is_wanted)
        self.replay = icon_button(
            "replay", _("Replay this run"), lambda: self.study.playback.toggle_replay()
        )
        self._icons = theme.icon("replay", "muted"), theme.icon("pause", "muted")
        tip = _("Drag, or use the arrow keys, to see any epoch. Every view follows.")
        self.slider = described(PlainSlider(), _("Timeline"), tip)
        self.epoch = described(QSpinBox(), _("Epoch"), tip)
        self.epoch.setKeyboardTracking(False)
        self.epoch.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.epoch.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 12))
        self.epoch.setGroupSeparatorShown(True)
        self._total, self.cost = label(role="muted"), label(role="title")
        self.cost.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 16))
        self.cost.setAlignment(RIGHT)
        for control in (self.slider, self.epoch):
            control.valueChanged.connect(lambda epoch: self.study.playback.seek(epoch))
        readings = self.epoch, self._total, self.cost
        self.setLayout(row(self.replay, label(_("Epoch")), self.slider, *readings, gap=6))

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
        self.list = with_role(QListWidget(), "chips")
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
        self.setLayout(row(self.list, STRETCH, gap=0))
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
                item.setToolTip(tooltip(f"{run.title}: {about}; {OUTCOMES[run.outcome]}"))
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
        share = _SHARE_BESIDE if _is_wanted(self.study) else _SHARE_ALONE
        return round(strip.width() * share) if strip else 0

    def _show(self, index: int) -> None:
        runs = self.study.document.runs
        if 0 <= index < len(runs):  # the list is a frame behind
            self.study.playback.show(runs[index].number)


class Transport(QWidget):
    def __init__(self, driver: Driver) -> None:
        super().__init__()
        runs = link(_("Runs"), driver.commands["runs"].trigger, _("List all the runs"))
        timeline = Timeline(driver)
        strip = row(runs, RunChips(driver), timeline, STRETCH, gap=4, grow=timeline)
        strip.addStrut(timeline.sizeHint().height())
        self.setLayout(strip)
