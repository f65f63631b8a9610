"""The strip under the plots: the Runs menu, a chip for each run, and the timeline."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QSpinBox, QWidget

from explorer.gui import theme
from explorer.gui.controls.grids import RIGHT
from explorer.gui.controls.layouts import row
from explorer.gui.controls.sliders import PlainSlider
from explorer.gui.controls.widgets import (
    described,
    icon_button,
    label,
    menu_button,
    tooltip,
    with_role,
)
from explorer.gui.descent.runs import swatch
from explorer.gui.view import Driver, View
from explorer.messages import _, format_number, say
from explorer.session.commands import COMPARISONS, RUN_EDITS
from explorer.session.playback.phases import Replaying
from explorer.study.run import OUTCOMES

_WIDEST_SHARE = 0.36  # of the strip


class Timeline(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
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
        self._total, self.cost = label(role="muted"), label()
        self.cost.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 15))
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
        self.setLayout(row(self.list))

    def inputs(self) -> tuple[object, ...]:
        runs = self.study.document.runs
        return runs, [run.outcome for run in runs], self.study.view.shown, self._room()

    def refresh(self) -> None:
        study = self.study
        with QSignalBlocker(self.list):
            self.list.clear()
            for run in study.document.runs:
                item = QListWidgetItem(swatch(run), run.brief, self.list)
                item.setToolTip(tooltip(f"{run.title}: {run.describe()}; {OUTCOMES[run.outcome]}"))
                if run.number == study.view.shown:
                    self.list.setCurrentItem(item)
        if self._width() > self._room():  # the others keep their shape and number
            for index, run in enumerate(study.document.runs):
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
        return round(strip.width() * _WIDEST_SHARE) if strip else 0

    def _show(self, index: int) -> None:
        runs = self.study.document.runs
        if 0 <= index < len(runs):  # the list is a frame behind
            self.study.playback.show(runs[index].number)


class Transport(QWidget):
    def __init__(self, driver: Driver) -> None:
        super().__init__()

        def fill(menu: QMenu) -> None:
            driver.commands.fill(menu, COMPARISONS, ["runs", *RUN_EDITS])

        runs = menu_button("chevron-down", _("Runs"), fill, titled=True)
        timeline = Timeline(driver)
        self.setLayout(row(runs, RunChips(driver), timeline, gap=4, grow=timeline))
