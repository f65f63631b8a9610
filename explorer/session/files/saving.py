"""Taking results out: to files, and to the clipboard."""

from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path

from explorer.exports.documents.command import command_line, python_call
from explorer.exports.files.atomic import keep_input
from explorer.exports.files.csv_files import save_costs, save_predictions, save_table
from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.exports.formats import FORMATS, export_model
from explorer.exports.images.picture import save_chart
from explorer.exports.spreadsheet.formula import Formula, spreadsheet_formula
from explorer.messages import Message, UserError, _, joined, say
from explorer.progress import Progress, stage
from explorer.session.core.document import Document
from explorer.session.core.host import Notice
from explorer.session.core.view_state import ViewState
from explorer.session.files.opening import table_patterns
from explorer.session.files.storage import save_study
from explorer.session.session import Session
from explorer.study.charts.chart import Chart
from explorer.study.charts.film import naming_changes
from explorer.study.data.changes import about_changed_rows, changes_of
from explorer.study.explain.verdict import Tone
from explorer.study.predict.file_prediction import predict_file
from explorer.study.predict.trained import TrainedModel, model_on_show, trained_model
from explorer.study.run import Moment
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Table


def export(session: Session, moment: Moment, suffix: str = ".json") -> None:
    kinds = {each: FORMATS[each].title for each in (suffix, *FORMATS)}
    own_words = {".html": (_("Report"), _("report")), ".xlsx": (_("Calculator"), _("calculator"))}
    title, kind = own_words.get(suffix, (_("Export θ"), _("model")))
    path = session.host.ask_save(title, _stem(moment, kind), kinds)
    if path:

        def work(progress: Progress) -> Message | None:
            model = trained_model(moment, stage(progress, 0, 0.5))
            return export_model(path, moment, model, stage(progress, 0.5, 1), translated=True)

        done = say("Exported the model of epoch {epoch} to {path}.", epoch=moment.epoch, path=path)
        write(session, work, done)


def export_costs(session: Session, moment: Moment) -> None:
    title = _("Export the cost history")
    if path := session.host.ask_save(title, _stem(moment, _("costs")), {".csv": "CSV"}):

        def work(progress: Progress) -> None:
            keep_input(path, moment.run.dataset.table.source.path)
            save_costs(moment, path, progress)

        write(
            session,
            work,
            say("Exported J up to epoch {epoch} to {path}.", epoch=moment.epoch, path=path),
        )


def export_table(session: Session, table: Table) -> None:
    stem = f"{Path(table.source.name).stem}-" + _("edited")
    if path := session.host.ask_save(_("Save the table"), stem, {".csv": "CSV"}):
        write(session, partial(save_table, table, path), say("Wrote {path}.", path=path))


def export_chart(session: Session, chart: Chart) -> None:
    if study := session.study:
        moment = study.moment
        chart = naming_changes(chart, moment.run.dataset.table if moment else study.document.table)
    if path := session.host.ask_save(_("Save the plot"), _("plot"), {".png": "PNG", ".svg": "SVG"}):
        write(session, lambda progress: save_chart(chart, path), say("Wrote {path}.", path=path))


def save_as(session: Session, document: Document, view: ViewState) -> None:
    source = document.table.source
    kinds = {STUDY_SUFFIX: _("Study")}
    if not (path := session.host.ask_save(_("Save the study"), Path(source.name).stem, kinds)):
        return
    news = say("Saved the study, with its data, to {path}.", path=path)
    if source.content is None:
        news = say(
            "Saved the study to {path}. Its data is too large to hold, so keep {name} too.",
            path=path,
            name=source.name,
        )

    def done(result: None) -> None:
        session.autosave.saved(document)
        session.host.remember(path)
        session.tell(Notice(Tone.GOOD, news))

    session.jobs.start(
        say("Writing"), lambda progress: save_study(path, document, view), done, writes=True
    )


def predict_a_file(session: Session, model: TrainedModel) -> None:
    source = session.host.ask_open(_("Choose the rows to predict"), _("Tables"), table_patterns())
    if not source:
        return
    stem = source.stem + "-" + _("predictions")
    if not (path := session.host.ask_save(_("Save the predictions"), stem, {".csv": "CSV"})):
        return

    _predict(session, model, source, path, ReadOptions())


def _predict(
    session: Session, model: TrainedModel, rows: Path, path: Path, options: ReadOptions
) -> None:
    def ask_options() -> None:
        again = partial(_predict, session, model, rows, path)
        session.host.ask_reading(Source.of_file(rows), options, None, again)

    def work(progress: Progress) -> tuple[Message, ...]:
        keep_input(path, rows)
        made = predict_file(model, Source.of_file(rows), options, stage(progress, 0, 0.3))
        save_predictions(made, path, stage(progress, 0.3, 1), translated=True)
        return made.notes

    def done(notes: tuple[Message, ...]) -> None:
        epoch = model.training.epochs
        wrote = say("Wrote predictions by θ of epoch {epoch} to {path}.", epoch=epoch, path=path)
        doubts = Notice(
            Tone.WARNING, reduce(joined, notes, wrote), say("Reading options…"), ask_options
        )
        session.tell(doubts if notes else Notice(Tone.GOOD, wrote))

    def failed(error: Exception) -> None:
        session.fail(error, say("Reading options…"), ask_options)

    session.jobs.start(say("Predicting"), work, done, failed, writes=True)


def copy_equation(session: Session, moment: Moment, words: Callable[[TrainedModel], str]) -> None:
    done = say("Copied the equation of epoch {epoch}.", epoch=moment.epoch)
    _copy(session, words(model_on_show(moment)), done, moment.run.dataset.table)


def copy_formula(session: Session, moment: Moment) -> None:
    model, table = model_on_show(moment), moment.run.dataset.table

    def done(formula: Formula) -> None:
        told = say(
            "Copied the formula of epoch {epoch}. Paste it in row {row}: it reads {cells}.",
            epoch=moment.epoch,
            row=str(formula.row),
            cells=tuple(f"{cell} = {name}" for name, cell in formula.cells.items()),
        )
        if formula.check:
            row, value = formula.check
            told = joined(told, say("Row {row} should give {value}.", row=str(row), value=value))
        _copy(session, formula.text, told, table)

    def failed(error: Exception) -> None:
        if not isinstance(error, UserError):
            return session.fail(error)
        declined = say("No formula was copied. {cause}", cause=error.message)
        calculator = partial(export, session, moment, ".xlsx")
        return session.tell(Notice(Tone.WARNING, declined, say("Export a calculator…"), calculator))

    session.jobs.start(say("Checking"), partial(spreadsheet_formula, model, table), done, failed)


def copy_command(session: Session, moment: Moment) -> None:
    done = say("Copied the command that repeats this run.")
    _copy_recipe(session, command_line(moment), done, moment.run.dataset.table)


def copy_python(session: Session, moment: Moment) -> None:
    done = say("Copied the Python call that repeats this run.")
    _copy_recipe(session, python_call(moment), done, moment.run.dataset.table)


def _copy_recipe(session: Session, text: str, done: Message, table: Table) -> None:
    """It reads the table from a file, which may not hold what the window does."""
    session.host.copy(text)
    if changes_of(table).of_rows:
        doubt = say("It reads the file, which lacks the changes made by hand.")
        save = partial(export_table, session, table)
        session.tell(Notice(Tone.WARNING, joined(done, doubt), say("Save the table…"), save))
        return
    if table.source.path is None:
        name = table.source.name
        done = joined(done, say("It needs this table as a file named {name}.", name=name))
    session.tell(Notice(Tone.GOOD, done))


def _copy(session: Session, text: str, done: Message, table: Table) -> None:
    session.host.copy(text)
    session.tell(Notice(Tone.GOOD, reduce(joined, about_changed_rows(table), done)))


def write(session: Session, work: Callable[[Progress], Message | None], done: Message) -> None:
    """`work` may give a warning."""

    def tell(doubt: Message | None) -> None:
        session.tell(
            Notice(Tone.WARNING, joined(done, doubt)) if doubt else Notice(Tone.GOOD, done)
        )

    session.jobs.start(say("Writing"), work, tell, writes=True)


def _stem(moment: Moment, kind: str) -> str:
    return f"{Path(moment.run.dataset.table.source.name).stem}-{kind}"
