"""Every command that a menu, a button or a key offers, and when it can be used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from explorer.exports.documents import equations
from explorer.messages import Message, UserError, _, say
from explorer.model.settings import Settings
from explorer.session.core import edits
from explorer.session.core.view_state import DATA, DESCENT, FILE, MODEL
from explorer.session.editing import rows
from explorer.session.files import exporting, opening
from explorer.session.playback import Paused
from explorer.session.plots import animated_charts
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study import experiments
from explorer.study.data.dataset import Dataset
from explorer.study.predict.trained import model_on_show
from explorer.study.run import Moment

OnStudy = Callable[[OpenStudy], object]
OnMoment = Callable[[Session, Moment], object]


@dataclass(frozen=True)
class Command:
    title: Message
    act: Callable[[Session], object]
    when: OnStudy | None = None  # None for one that needs no open study
    keys: str = ""  # several are parted by “; ”
    icon: str = ""
    tip: Message | None = None
    ticked: OnStudy | None = None  # for one that is on or off

    def enabled(self, session: Session) -> bool:
        return self.when is None or bool(session.study and self.when(session.study))

    def perform(self, session: Session) -> None:
        if self.enabled(session):  # a button is enabled a frame behind
            self.act(session)


def on_moment(act: OnMoment) -> Callable[[Session], object]:
    """Make an action on the end of the epoch on show."""

    def perform(session: Session) -> None:
        if shown := session.current.moment:
            act(session, Moment(shown.run, shown.epoch))

    return perform


def on_model(act: OnMoment) -> Callable[[Session], object]:
    """Make an action on the model on show, which asks first if the choices have changed since."""

    def perform(session: Session, moment: Moment) -> None:
        if not session.current.matches(moment.run):
            doubt = say(
                "The model on show is from {run}, which predicts “{target}” with other choices "
                "than those now set. Press Train to get the model of these choices.",
                run=moment.run.title,
                target=moment.run.dataset.selection.target,
            )
            session.warn(doubt, say("Use it anyway"), partial(act, session, moment))
        else:
            act(session, moment)

    return on_moment(perform)


def always(study: OpenStudy) -> bool:
    return True


def has_target(study: OpenStudy) -> bool:
    return not study.view.asking


def has_run(study: OpenStudy) -> bool:
    return study.moment is not None


def has_model(study: OpenStudy) -> bool:
    return study.usable is not None


def can_train(study: OpenStudy) -> bool:
    return study.preparation.preview is not None and not study.obstacle


def train_title(study: OpenStudy | None) -> Message:
    if study and study.playback.playing:
        return say("Pause")
    return say("Resume") if study and isinstance(study.playback.phase, Paused) else say("Train")


def go_to(workspace: str, study: OpenStudy) -> None:
    study.look(workspace=workspace, enlarged=None)


def back_out(session: Session) -> None:
    """Handle Esc: cancel long work, else leave the presentation, else shrink an enlarged
    view, else dismiss the notice."""
    if job := session.jobs.watched:
        job.cancel()
    elif session.study and session.study.view.presenting:
        session.study.look(presenting=False)
    elif session.study and session.study.view.enlarged:
        session.study.look(enlarged=None)
    else:
        session.tell(None)


def _train(session: Session) -> None:
    if session.current.view.workspace == DATA:
        go_to(DESCENT, session.current)
    session.tell(None)
    session.current.playback.toggle()


def _experiment(design: Callable[[Dataset, Settings], list[Settings]], study: OpenStudy) -> None:
    if dataset := study.preparation.dataset:
        go_to(DESCENT, study)
        runs = design(dataset, study.document.settings)
        study.playback.train([(study.document.selection, each) for each in runs], fast=True)


def _sweep_own(session: Session) -> None:
    def sweep(text: str) -> None:
        session.current.look(swept=text)
        try:
            _experiment(partial(experiments.own_sweep, text), session.current)
        except UserError as error:
            session.fail(error)

    typed = session.current.view.swept
    session.host.ask_text(_("Sweep α"), _("Values of α, parted by spaces"), typed, sweep)


def _race(study: OpenStudy) -> None:
    if dataset := study.preparation.dataset:
        go_to(DESCENT, study)
        study.playback.race(experiments.race(dataset, study.document.settings))


def _on_study(
    title: Message, act: OnStudy, when: OnStudy = always, *rest: Any, **named: Any
) -> Command:
    """Make a command that acts on the open study, and not on the whole session."""
    return Command(title, lambda session: act(session.current), when, *rest, **named)


def _workspace(title: Message, name: str, keys: str, question: Message) -> Command:
    go = partial(go_to, name)
    return _on_study(title, go, keys=keys, tip=question, ticked=lambda s: s.view.workspace == name)


def _toggle(title: Message, field: str) -> Command:
    def switch(study: OpenStudy) -> None:
        go_to(DESCENT, study)
        study.look(**{field: not getattr(study.view, field)})

    return _on_study(title, switch, ticked=lambda s: getattr(s.view, field))


def _export(title: Message, suffix: str) -> Command:
    return _of_model(title, partial(exporting.export, suffix=suffix))


def _of_model(title: Message, act: OnMoment) -> Command:
    return Command(title, on_model(act), has_model)


# A command added to one of these groups joins it in the menus.
EXCLUSIONS = {
    "exclude_rows": _on_study(
        say("Exclude the selected rows"),
        partial(rows.set_excluded, excluded=True),
        lambda s: len(rows.chosen_lines(s, excluded=False)),
        "Ctrl+D",
    ),
    "restore_rows": _on_study(
        say("Restore the selected rows"),
        partial(rows.set_excluded, excluded=False),
        lambda s: len(rows.chosen_lines(s, excluded=True)),
        "Ctrl+Shift+D",
    ),
    "restore_all_rows": _on_study(
        say("Restore all the excluded rows"),
        rows.restore_all,
        lambda s: s.document.selection.exclude_lines,
    ),
}
WORKSPACES = {
    DATA: _workspace(say("Data"), DATA, "Ctrl+1", say("What is in my table?")),
    DESCENT: _workspace(say("Descent"), DESCENT, "Ctrl+2", say("How is θ found?")),
    MODEL: _workspace(say("Model"), MODEL, "Ctrl+3", say("Is it any good, and what does it say?")),
}
COMPARISONS = {
    "sweep": _on_study(
        say("Sweep α"),
        partial(_experiment, experiments.alpha_sweep),
        can_train,
        tip=say("Five runs, from an α too small to one too large"),
    ),
    "sweep_own": Command(say("Sweep my own α…"), _sweep_own, can_train),
    "scalings": _on_study(
        say("Compare scalings"),
        lambda s: s.look(workspace=DESCENT, enlarged="scalings"),
        can_train,
        tip=say("The raw and normalized cost surfaces, side by side"),
    ),
    "methods": _on_study(
        say("Compare methods"),
        partial(_experiment, experiments.method_comparison),
        can_train,
        tip=say("Batch, momentum, mini-batch and stochastic, in turn"),
    ),
    "race": _on_study(
        say("Race the optimizers"),
        _race,
        can_train,
        tip=say("Batch, momentum, Nesterov, AdaGrad, RMSProp and Adam, together from one start"),
    ),
}
RUN_EDITS = {
    "restore_run": _on_study(
        say("Restore this run's settings"),
        lambda s: s.restore(s.moment.run) if s.moment else None,
        has_run,
        icon="restore",
    ),
    "delete_run": _on_study(
        say("Delete this run"),
        lambda s: s.edit(edits.delete_run, s.view.shown),
        has_run,
        icon="trash-can-outline",
    ),
}
EXPORTS = {
    "export_theta": _export(say("Table of θ…"), ".csv"),
    "export_calculator": _export(say("Spreadsheet calculator…"), ".xlsx"),
    "export_script": _export(say("Python script…"), ".py"),
    "export_costs": Command(say("Cost history…"), on_moment(exporting.export_costs), has_run),
    "export_table": Command(
        say("The table, as edited…"),
        lambda s: exporting.export_table(s, s.current.document.table),
        lambda s: s.document.table.row_count,
    ),
}
COPIES = {
    "copy_equation": _of_model(
        say("Copy the equation"), partial(exporting.copy_equation, words=equations.plain_equation)
    ),
    "copy_latex": _of_model(
        say("Copy as LaTeX"), partial(exporting.copy_equation, words=equations.latex_equation)
    ),
    "copy_formula": _of_model(say("Copy as a spreadsheet formula"), exporting.copy_formula),
    "copy_command": Command(
        say("Copy the command line"), on_moment(exporting.copy_command), has_run
    ),
    "copy_python": Command(say("Copy the Python call"), on_moment(exporting.copy_python), has_run),
}
# The menus and the toolbar place each of these by its name.
_OTHERS = {
    "open": Command(say("Open…"), opening.ask_to_open, None, "Ctrl+O", "folder-open-outline"),
    "blank_classes": Command(
        say("New blank sheet, two classes"), partial(opening.open_blank, classes=True), None
    ),
    "blank": Command(say("New blank sheet"), opening.open_blank, None, "Ctrl+N"),
    "paste": Command(say("Paste cells"), opening.paste, None, "Ctrl+V", "content-paste"),
    "reload": Command(
        say("Reload the file"),
        opening.reload,
        lambda s: s.document.table.source.path,
        "Ctrl+Shift+R",
        "reload",
        say("Read the file as it is now, and keep the model's shape"),
    ),
    "swap": Command(
        say("Swap in another file…"),
        opening.ask_to_swap,
        always,
        tip=say("Fit the same model to another table with the same columns"),
    ),
    "reading": _on_study(
        say("Reading options…"), lambda s: s.look(workspace=DATA, data_page=FILE, enlarged=None)
    ),
    "save": Command(
        say("Save the study…"),
        lambda s: s.save_as(s.current.document, s.current.view),
        always,
        "Ctrl+S",
    ),
    "undo": _on_study(
        say("Undo"), OpenStudy.undo, lambda s: s.undo_list.past or s.typos, "Ctrl+Z", "undo"
    ),
    "redo": _on_study(
        say("Redo"), OpenStudy.redo, lambda s: s.undo_list.future, "Ctrl+Shift+Z; Ctrl+Y", "redo"
    ),
    "sliders": _toggle(say("Slide or type θ"), "sliders"),
    "points": _toggle(say("Edit points"), "editing_points"),
    "table": _on_study(
        say("Table or plots"),
        lambda s: go_to(DESCENT if s.view.workspace == DATA else DATA, s),
        keys="Ctrl+T",
    ),
    "train": Command(say("Train"), _train, has_target, "Ctrl+R", tip=say("Train, pause or resume")),
    "step": _on_study(
        say("Step"),
        lambda s: s.playback.step(),
        has_target,
        keys="F10",
        icon="step-forward",
        tip=say("Go on by one epoch"),
    ),
    "step_update": _on_study(
        say("One update"),
        lambda s: s.playback.step_update(),
        lambda s: s.drawn and s.drawn.run.plan.rule.updates_per_epoch > 1,
        "F9; F11",  # macOS keeps F11 for itself
        "debug-step-into",
        say("Go on by one row or one batch"),
    ),
    "stop": _on_study(
        say("Stop"), lambda s: s.playback.stop(), lambda s: s.playback.active, "Ctrl+.", "stop"
    ),
    "back": _on_study(say("Previous epoch"), lambda s: s.playback.move(-1), has_run, "Alt+Left"),
    "forward": _on_study(say("Next epoch"), lambda s: s.playback.move(1), has_run, "Alt+Right"),
    "runs": _on_study(
        say("List all the runs"), lambda s: s.look(workspace=DESCENT, third="runs", enlarged="runs")
    ),
    "export": Command(
        say("Export θ…"),
        on_model(exporting.export),
        has_model,
        "Ctrl+E",
        "tray-arrow-down",
        say("Save the model of the epoch on show"),
    ),
    "export_report": _export(say("Report…"), ".html"),
    "predict": _of_model(
        say("Predict a file…"), lambda s, moment: exporting.predict_a_file(s, model_on_show(moment))
    ),
    "export_animation": Command(
        say("Animation…"),
        partial(exporting.export_animation, charts_of=animated_charts),
        lambda s: s.moment and s.moment.run.history.epoch,
        "Ctrl+G",
    ),
    "export_picture": Command(say("Picture of the workspace…"), exporting.export_picture, always),
    "present": _on_study(
        say("Presentation mode"), lambda s: s.look(presenting=not s.view.presenting), keys="F5"
    ),
    "homework": _on_study(
        say("Check my numbers"),
        lambda s: s.look(workspace=DESCENT, enlarged="homework"),
        tip=say("Paste what your own program printed, and find the slip in it"),
    ),
    "handout": _on_study(
        say("Write a title and instructions"),
        lambda s: s.look(writing=True, lesson=None, presenting=False),
    ),
}
COMMANDS = _OTHERS | EXCLUSIONS | WORKSPACES | COMPARISONS | RUN_EDITS | EXPORTS | COPIES
