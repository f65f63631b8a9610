"""Goes to any epoch of the run on show, and replays it."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSpinBox

from explorer.gui import theme
from explorer.gui.controls.grids import RIGHT
from explorer.gui.controls.sliders import PlainSlider
from explorer.gui.controls.widgets import described, icon_button, label, row
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _, format_number, say
from explorer.session.playback.phases import Replaying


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
        self.setLayout(
            row(
                self.replay,
                label(_("Epoch")),
                self.slider,
                self.epoch,
                self._total,
                self.cost,
                gap=6,
            )
        )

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
