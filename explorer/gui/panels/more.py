"""The settings that wait behind “More”."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal

from explorer.gui import theme
from explorer.gui.choices import Choice, Stepper
from explorer.gui.panels.fields import SettingField
from explorer.gui.setup import Setup
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import (
    check_box,
    column,
    described,
    form,
    holding,
    link,
    row,
    with_role,
)
from explorer.messages import _
from explorer.model.methods import METHODS
from explorer.model.settings import DEFAULT_BATCH_SIZE, METHOD_OPTIONS, STARTS
from explorer.study.data.selection import MAX_DEGREE, SPLITS


class MorePanel(View):
    opened = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        tip = _("Hold-out, polynomial degree, stochastic descent, momentum and the start")
        self.fold = with_role(link(_("More"), self._toggle, tip), "fold")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._add_row_choices()
        self._add_method_choices()
        self._content = holding(
            form(
                (_("Hold-out"), row(self.holdout, self.split)),
                (_("Degree"), self.degree),
                (_("Method"), self.method),
                (_("Batch size"), row(self.batch_size, self.shuffle)),
                (_("Momentum β"), self.momentum),
                (_("Decay of α"), self.decay),
                (_("Start"), self.start),
                (_("Seed"), self.seed),
            )
        )
        self.setLayout(column(self.fold, self._content, gap=4))
        self._content.hide()

    def _add_row_choices(self) -> None:
        tip = _("Keep this share of the rows out of training, to test the model on new ones.")
        self.holdout = described(Stepper(0, 99), _("Hold-out"), tip)
        self.holdout.setSuffix("%")
        self.holdout.setSingleStep(5)
        self.holdout.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 9))
        self.holdout.valueChanged.connect(lambda share: self._setup().select(holdout=share / 100))
        self.split = Choice(
            _("Rows to hold out"),
            _("For a time series, hold out the last rows."),
            lambda split: self._setup().select(split=split),
            SPLITS,
        )
        tip = _("Add the powers of each numeric feature, to fit a curve.")
        self.degree = described(Stepper(1, MAX_DEGREE), _("Degree"), tip)
        self.degree.valueChanged.connect(lambda degree: self._setup().select(degree=degree))

    def _add_method_choices(self) -> None:
        setup = self._setup
        self.method = Choice(
            _("Method"),
            _("Update θ from all the rows at once, from a few, or from one at a time."),
            lambda method: setup().set("method", method),
            {name: method.title for name, method in METHODS.items()},
        )
        tip = _("The rows behind each update of mini-batch descent.")
        self.batch_size = SettingField(
            setup, "batch_size", _("Batch size"), tip, whole=True, automatic=False
        )
        self.shuffle = check_box(
            _("Shuffle"),
            _("Visit the rows in a new order every epoch."),
            lambda on: setup().set("shuffle", on),
        )
        tip = _("The share of each step that is carried into the next, from 0 to below 1.")
        self.momentum = SettingField(setup, "momentum", _("Momentum β"), tip)
        tip = _("Epoch k uses α / (1 + decay·k), which lets a noisy descent settle.")
        self.decay = SettingField(setup, "decay", _("Decay of α"), tip)
        self.start = Choice(_("Start"), _("Where θ is before the first epoch."), self._set_start)
        tip = _("The same seed gives the same start, shuffle and hold-out.")
        self.seed = SettingField(setup, "seed", _("Seed"), tip, whole=True, automatic=False)

    def inputs(self) -> tuple[object, ...]:
        setup = self._setup()
        return self.desk.more, setup.selection, setup.settings, setup.preview, {**setup.typos}

    def refresh(self) -> None:
        if self.desk.more and self._content.isHidden():
            QTimer.singleShot(50, self, self.opened.emit)  # once the layout has made room
        self._content.setVisible(self.desk.more)
        self.fold.setIcon(theme.icon("chevron-down" if self.desk.more else "chevron-right"))
        setup = self._setup()
        selection, settings = setup.selection, setup.settings
        for box, value in (self.holdout, 100 * selection.holdout), (self.degree, selection.degree):
            if box.value() != round(value):
                with QSignalBlocker(box):
                    box.setValue(round(value))
        self.split.choose(selection.split)
        self.split.setEnabled(selection.holdout > 0)
        self.method.choose(settings.method)
        rule = setup.preview.plan.rule if setup.preview else None
        self.batch_size.show_setting(DEFAULT_BATCH_SIZE)
        self.shuffle.setChecked(settings.shuffle)
        self.momentum.show_setting(rule.momentum if rule else None)
        self.decay.show_setting(rule.decay if rule else None)
        for option in METHOD_OPTIONS:
            getattr(self, option).setEnabled(option in METHODS[settings.method].options)
        chosen = {} if isinstance(settings.start, str) else {settings.start: _("a chosen θ")}
        self.start.offer({**STARTS, **chosen})
        self.start.choose(settings.start)
        self.seed.show_setting(None)

    def _setup(self) -> Setup:
        return self.desk.setup

    def _set_start(self, start: object) -> None:
        self._setup().set("start", start)

    def _toggle(self) -> None:
        self.state.look(more=not self.desk.more)
