"""Taking results out of the window: to files, and to the clipboard."""

from collections.abc import Callable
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
from explorer.gui.preferences import Preferences
from explorer.gui.state import Notice, State
from explorer.messages import Message, _, joined, say
from explorer.progress import Progress, stage
from explorer.study.charts.chart import Chart
from explorer.study.prediction import predict_file
from explorer.study.run import Moment
from explorer.study.trained import TrainedModel, model_on_show, trained_model
from explorer.study.verdict import Tone
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source


def export(state: State, moment: Moment, suffix: str = ".json") -> None:
    kinds = {each: FORMATS[each].title for each in (suffix, *FORMATS)}
    path = dialogs.ask_save(_("Export θ"), _stem(moment, _("model")), kinds)
    if path:

        def work(progress: Progress) -> None:
            model = trained_model(moment, stage(progress, 0, 0.5))
            export_model(path, moment, model, stage(progress, 0.5, 1))

        done = say("Exported θ of epoch {epoch} to {path}.", epoch=moment.epoch, path=path)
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

    def work(progress: Progress) -> Notice:
        keep_input(path, source)
        made = predict_file(model, Source.of_file(source), ReadOptions(), stage(progress, 0, 0.3))
        save_predictions(made, path, stage(progress, 0.3, 1))
        message = say(
            "Wrote predictions by θ of epoch {epoch} to {path}.",
            epoch=model.training.epochs,
            path=path,
        )
        for note in made.notes:
            message = joined(message, note)
        return Notice(Tone.WARNING if made.notes else Tone.GOOD, message)

    state.jobs.start(say("Predicting"), work, state.tell, writes=True)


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
    _copy(state, equations.spreadsheet_formula(model, cells, table.layout.decimal), done)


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
