"""Taking results out of the window: to files, and to the clipboard."""

from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path

from PySide6.QtWidgets import QApplication

from explorer.exports import equations
from explorer.exports.atomic import keep_input
from explorer.exports.command import command_line
from explorer.exports.formats import FORMATS, export_model
from explorer.exports.images import save_chart
from explorer.exports.sheets import save_costs, save_predictions
from explorer.exports.study_file import STUDY_SUFFIX, snapshot, write_study
from explorer.gui import dialogs
from explorer.gui.panels.reading import ReadingDialog
from explorer.gui.preferences import Preferences
from explorer.gui.state import Notice, State
from explorer.messages import Message, _, joined, say
from explorer.progress import Progress, stage
from explorer.study.charts.chart import Chart
from explorer.study.explain.verdict import Tone
from explorer.study.predict.file_prediction import predict_file
from explorer.study.predict.trained import TrainedModel, model_on_show, trained_model
from explorer.study.run import Moment
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source


def export(state: State, moment: Moment, suffix: str = ".json") -> None:
    kinds = {each: FORMATS[each].title for each in (suffix, *FORMATS)}
    report = suffix == ".html"
    title, kind = (_("Report"), _("report")) if report else (_("Export θ"), _("model"))
    path = dialogs.ask_save(title, _stem(moment, kind), kinds)
    if path:

        def work(progress: Progress) -> None:
            model = trained_model(moment, stage(progress, 0, 0.5))
            export_model(path, moment, model, stage(progress, 0.5, 1))

        done = say("Exported the model of epoch {epoch} to {path}.", epoch=moment.epoch, path=path)
        _write(state, work, done)


def export_costs(state: State, moment: Moment) -> None:
    title = _("Export the cost history")
    if path := dialogs.ask_save(title, _stem(moment, _("costs")), {".csv": "CSV"}):

        def work(progress: Progress) -> None:
            keep_input(path, moment.run.dataset.table.source.path)
            save_costs(moment, path, progress)

        _write(
            state,
            work,
            say("Exported J up to epoch {epoch} to {path}.", epoch=moment.epoch, path=path),
        )


def export_chart(state: State, chart: Chart) -> None:
    if path := dialogs.ask_save(_("Save the plot"), _("plot"), {".png": "PNG", ".svg": "SVG"}):
        _write(state, lambda progress: save_chart(chart, path), say("Wrote {path}.", path=path))


def save_study(state: State) -> None:
    if not (desk := state.desk):
        return
    source = desk.setup.table.source
    kinds = {STUDY_SUFFIX: _("Study")}
    if path := dialogs.ask_save(_("Save the study"), Path(source.name).stem, kinds):
        saved = snapshot(desk.study())
        done = say("Saved the study, with its data, to {path}.", path=path)
        if source.content is None:
            done = say(
                "Saved the study to {path}. Its data is too large to hold, so keep {name} too.",
                path=path,
                name=source.name,
            )
        _write(state, lambda progress: write_study(path, saved, source), done)
        Preferences().remember(path)


def predict_a_file(state: State, model: TrainedModel) -> None:
    source = dialogs.ask_open(_("Choose the rows to predict"), _("Tables"), dialogs.TABLES)
    if not source:
        return
    stem = source.stem + "-" + _("predictions")
    if not (path := dialogs.ask_save(_("Save the predictions"), stem, {".csv": "CSV"})):
        return

    _predict(state, model, source, path, ReadOptions())


def _predict(
    state: State, model: TrainedModel, rows: Path, path: Path, options: ReadOptions
) -> None:
    def ask_options() -> None:
        again = partial(_predict, state, model, rows, path)
        ReadingDialog(state, Source.of_file(rows), options, False, again).show()

    def work(progress: Progress) -> tuple[Message, ...]:
        keep_input(path, rows)
        made = predict_file(model, Source.of_file(rows), options, stage(progress, 0, 0.3))
        save_predictions(made, path, stage(progress, 0.3, 1))
        return made.notes

    def done(notes: tuple[Message, ...]) -> None:
        epoch = model.training.epochs
        wrote = say("Wrote predictions by θ of epoch {epoch} to {path}.", epoch=epoch, path=path)
        doubts = Notice(
            Tone.WARNING, reduce(joined, notes, wrote), say("Reading options…"), ask_options
        )
        state.tell(doubts if notes else Notice(Tone.GOOD, wrote))

    def failed(error: Exception) -> None:
        state.fail(error, say("Reading options…"), ask_options)

    state.jobs.start(say("Predicting"), work, done, failed, writes=True)


def copy_equation(state: State, moment: Moment, words: Callable[[TrainedModel], str]) -> None:
    done = say("Copied the equation of epoch {epoch}.", epoch=moment.epoch)
    _copy(state, words(model_on_show(moment)), done)


def copy_formula(state: State, moment: Moment) -> None:
    model, table = model_on_show(moment), moment.run.dataset.table
    cells = equations.spreadsheet_cells(model, table)
    done = say(
        "Copied the formula of epoch {epoch}. It reads {cells}.",
        epoch=moment.epoch,
        cells=tuple(f"{cell} = {name}" for name, cell in cells.items()),
    )
    _copy(state, equations.spreadsheet_formula(model, table), done)


def copy_command(state: State, moment: Moment) -> None:
    source = moment.run.dataset.table.source
    done = say("Copied the command that repeats this run.")
    if source.path is None:
        done = joined(done, say("It needs this table as a file named {name}.", name=source.name))
    _copy(state, command_line(moment), done)


def _copy(state: State, text: str, done: Message) -> None:
    QApplication.clipboard().setText(text)
    state.tell(Notice(Tone.GOOD, done))


def _write(state: State, work: Callable[[Progress], None], done: Message) -> None:
    notice = Notice(Tone.GOOD, done)
    state.jobs.start(say("Writing"), work, lambda result: state.tell(notice), writes=True)


def _stem(moment: Moment, kind: str) -> str:
    return f"{Path(moment.run.dataset.table.source.name).stem}-{kind}"
