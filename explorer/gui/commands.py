"""Every command that a menu or the toolbar offers, and when it can be used."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from explorer.exports import equations
from explorer.gui import saving, theme
from explorer.gui.keys import EXPORT_KEYS
from explorer.gui.opening import Opener
from explorer.gui.panels.scalings import ScalingsDialog
from explorer.gui.state import Desk, State
from explorer.gui.widgets import tooltip
from explorer.messages import Message, _
from explorer.model.descent import Outcome
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset
from explorer.study.experiments import alpha_sweep, by_alpha, by_method, method_comparison
from explorer.study.predict.trained import model_on_show
from explorer.study.run import Moment

Condition = Callable[[Desk], object]


def _has_model(desk: Desk) -> bool:
    moment = desk.runs.moment
    return moment is not None and moment.outcome is not Outcome.DIVERGED


def _has_run(desk: Desk) -> bool:
    return desk.runs.moment is not None


def _can_train(desk: Desk) -> bool:
    return desk.setup.preview is not None and not desk.setup.obstacle


def _has_updates(desk: Desk) -> bool:
    return desk.moment is not None and desk.moment.run.plan.rule.updates_per_epoch > 1


class Commands(QObject):
    def __init__(self, parent: QObject, state: State, opener: Opener) -> None:
        super().__init__(parent)
        self._state = state
        self._conditions: dict[QAction, Condition] = {}
        self._add_file_commands(opener)
        self._add_training_commands()
        self._add_exports()
        state.changed.connect(self.sync)
        self.sync()

    def sync(self) -> None:
        desk = self._state.desk
        for action, condition in self._conditions.items():
            action.setEnabled(bool(desk and condition(desk)))
        self.table.setChecked(bool(desk and desk.table_on_show))
        text, icon = _("Train"), "play"
        if desk and desk.runs.playing:
            text, icon = _("Pause"), "pause"
        elif desk and desk.runs.player:
            text = _("Resume")
        if text != self.train.text():
            self.train.setText(text)
            self.train.setIcon(theme.icon(icon, "on_accent"))

    def _add_file_commands(self, opener: Opener) -> None:
        state = self._state
        self.open = self._add(_("Open…"), opener.ask, "Ctrl+O", "folder-open-outline")
        self.paste = self._add(_("Paste cells"), opener.paste, "Ctrl+V", "content-paste")
        self.reading = self._on_desk(_("Reading options…"), lambda desk: opener.reading_options())
        self.save = self._on_desk(
            _("Save the study…"), lambda d: saving.save_study(state), "Ctrl+S"
        )
        self.table = self._on_desk(
            _("Table"), lambda d: state.look(table_on_show=not d.table_on_show), "Ctrl+T", "table"
        )
        self.table.setCheckable(True)
        self.table.setToolTip(tooltip(_("See the rows, and how each column was read (Ctrl+T)")))

    def _add_training_commands(self) -> None:
        add = self._on_desk
        self.train = add("", self._toggle, "Ctrl+R")
        self.train.setIconVisibleInMenu(False)
        self.train.setToolTip(tooltip(_("Train, pause or resume (Ctrl+R)")))
        self.step = add(_("Step"), lambda d: d.runs.step(), "F10", "step-forward")
        self.step.setToolTip(tooltip(_("Go on by one epoch (F10)")))
        self.step_update = add(
            _("One update"), lambda d: d.runs.step_update(), "F11", "debug-step-into", _has_updates
        )
        self.step_update.setToolTip(tooltip(_("Go on by one row or one batch (F11)")))
        self.stop = add(
            _("Stop"), lambda d: d.runs.stop(), "Ctrl+.", "stop", lambda d: d.runs.active
        )
        self.back = add(_("Previous epoch"), partial(_move, -1), "Alt+Left", when=_has_run)
        self.forward = add(_("Next epoch"), partial(_move, 1), "Alt+Right", when=_has_run)
        self.sweep = add(_("Sweep α"), partial(_experiment, alpha_sweep, by_alpha), when=_can_train)
        self.sweep.setToolTip(tooltip(_("Five runs, from an α too small to one too large")))
        self.scalings = add(_("Compare scalings"), self._compare_scalings, when=_can_train)
        self.scalings.setToolTip(tooltip(_("The raw and normalized cost surfaces, side by side")))
        self.methods = add(
            _("Compare methods"),
            partial(_experiment, method_comparison, by_method),
            when=_can_train,
        )
        self.methods.setToolTip(tooltip(_("Batch, momentum, mini-batch and stochastic, in turn")))
        self.comparisons = [self.sweep, self.scalings, self.methods]

    def _add_exports(self) -> None:
        add, export, copy = self._on_moment, saving.export, saving.copy_equation
        self.export = add(_("Export θ…"), export, _has_model, EXPORT_KEYS, "tray-arrow-down")
        self.export.setToolTip(tooltip(_("Save the model of the epoch on show (Ctrl+E)")))
        self.predict = add(
            _("Predict a file…"), lambda s, m: saving.predict_a_file(s, model_on_show(m))
        )
        self.exports = [
            self.export,
            add(_("Table of θ…"), partial(export, suffix=".csv")),
            add(_("Report…"), partial(export, suffix=".html")),
            add(_("Python script…"), partial(export, suffix=".py")),
            add(_("Cost history…"), saving.export_costs, _has_run),
            self.predict,
        ]
        self.copies = [
            add(_("Copy the equation"), partial(copy, words=equations.plain_equation)),
            add(_("Copy as LaTeX"), partial(copy, words=equations.latex_equation)),
            add(_("Copy as a spreadsheet formula"), saving.copy_formula),
            add(_("Copy the command line"), saving.copy_command, _has_run),
        ]

    def _toggle(self, desk: Desk) -> None:
        self._state.look(table_on_show=False)
        self._state.tell(None)
        desk.runs.toggle()

    def _compare_scalings(self, desk: Desk) -> None:
        if desk.setup.dataset:
            ScalingsDialog(self._state, desk.setup.dataset).show()

    def _add(self, text: str, act: Callable[[], object], keys: str = "", icon: str = "") -> QAction:
        action = QAction(text, self)
        action.setShortcut(keys)
        if icon:
            action.setIcon(theme.icon(icon))
        action.triggered.connect(lambda: act())
        return action

    def _on_desk(
        self,
        text: str,
        act: Callable[[Desk], object],
        keys: str = "",
        icon: str = "",
        when: Condition = lambda desk: True,
    ) -> QAction:
        def guarded() -> None:
            desk = self._state.desk
            if desk and when(desk):  # the action itself is enabled a frame behind
                act(desk)

        action = self._add(text, guarded, keys, icon)
        self._conditions[action] = when
        return action

    def _on_moment(
        self,
        text: str,
        act: Callable[[State, Moment], object],
        when: Condition = _has_model,
        keys: str = "",
        icon: str = "",
    ) -> QAction:
        def on_shown(desk: Desk) -> None:
            if shown := desk.runs.moment:
                act(self._state, Moment(shown.run, shown.epoch))

        return self._on_desk(text, on_shown, keys, icon, when)


def _move(by: int, desk: Desk) -> None:
    if desk.runs.moment:
        desk.runs.seek(desk.runs.moment.epoch + by)


def _experiment(
    design: Callable[[Dataset, Settings], list[Settings]],
    naming: Callable[[Settings], Message],
    desk: Desk,
) -> None:
    setup = desk.setup
    if setup.dataset:
        runs = [(setup.selection, settings) for settings in design(setup.dataset, setup.settings)]
        desk.panel, desk.table_on_show = "runs", False
        desk.runs.train(runs, naming)
