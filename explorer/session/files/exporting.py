"""Taking results out: to files, and to the clipboard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path

from explorer.exports.documents.command import command_line, python_call
from explorer.exports.files.atomic import check_suffix, keep_input, replacing
from explorer.exports.files.csv_files import Dialect, save_costs, save_predictions, save_table
from explorer.exports.files.study_migrations import KEPT_READING
from explorer.exports.formats import FORMATS, export_model
from explorer.exports.images.animation import save_animation
from explorer.exports.images.picture import save_chart
from explorer.exports.spreadsheet.formula import SheetFormula, spreadsheet_formula
from explorer.messages import Message, UserError, _, joined, say
from explorer.progress import Progress, stage
from explorer.session.core.storage import is_intact
from explorer.session.files.opening import ask_for_table
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.film import Charts, naming_changes
from explorer.study.data.changes import about_changed_rows, changes_of
from explorer.study.predict.file_prediction import predict_file, predict_next
from explorer.study.predict.trained import TrainedModel, model_on_show, trained_model
from explorer.study.run import Moment
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Table

_CSV = {".csv": "CSV"}


def export(session: Session, moment: Moment, suffix: str = ".json") -> None:
    kinds, table = {e: FORMATS[e].title for e in (suffix, *FORMATS)}, moment.run.dataset.table
    own_words = {".html": (_("Report"), _("report")), ".xlsx": (_("Calculator"), _("calculator"))}
    title, kind = own_words.get(suffix, (_("Export θ"), _("model")))
    if not (path := session.host.ask_save(title, _stem(table, kind), kinds)):
        return

    def work(progress: Progress) -> Message | None:
        model = trained_model(moment, stage(progress, 0, 0.5))
        return export_model(path, moment, model, stage(progress, 0.5, 1), translated=True)

    done = say("Exported the model of epoch {epoch} to {path}.", epoch=moment.epoch, path=path)
    _write(session, table, path, work, done)


def export_costs(session: Session, moment: Moment) -> None:
    table = moment.run.dataset.table
    if path := session.host.ask_save(_("Export the cost history"), _stem(table, _("costs")), _CSV):
        done = say("Exported J up to epoch {epoch} to {path}.", epoch=moment.epoch, path=path)
        _write(session, table, path, partial(save_costs, moment, path), done)


def export_table(session: Session, table: Table) -> None:
    if path := session.host.ask_save(_("Save the table"), _stem(table, _("edited")), _CSV):
        _write(session, table, path, partial(save_table, table, path))


def export_chart(session: Session, chart: Chart) -> None:
    study = session.current
    table = study.moment.run.dataset.table if study.moment else study.document.table
    chart = naming_changes(chart, table)
    if path := session.host.ask_save(_("Save the plot"), _("plot"), {".png": "PNG", ".svg": "SVG"}):
        _write(session, table, path, lambda progress: save_chart(chart, path))


def export_forecast(session: Session, model: TrainedModel, count: int) -> None:
    table = session.study.document.table if session.study else None
    marks = Dialect.of(table, True) if table else Dialect()
    options = ReadOptions(separator=marks.separator, decimal="," if marks.decimal == "," else ".")
    if not (path := session.host.ask_save(_("Export the forecast"), _("predictions"), _CSV)):
        return

    def work(progress: Progress) -> Message | None:
        made = predict_next(model, count, options, model.uncertainty is not None)
        save_predictions(made, path, progress, translated=True)
        return model.doubt

    _write(session, table, path, work)


def predict_a_file(session: Session, model: TrainedModel) -> None:
    if rows := ask_for_table(session, _("Choose the rows to predict")):
        stem = rows.stem + "-" + _("predictions")
        if path := session.host.ask_save(_("Save the predictions"), stem, _CSV):
            _predict(session, model, rows, path, ReadOptions())


def _predict(
    session: Session, model: TrainedModel, rows: Path, path: Path, options: ReadOptions
) -> None:
    def ask_options() -> None:
        again = partial(_predict, session, model, rows, path)
        session.host.ask_reading(Source.of_file(rows), options, again)

    def work(progress: Progress) -> tuple[Message, ...]:
        keep_input(path, rows)
        source, intervals = Source.of_file(rows), model.uncertainty is not None
        made = predict_file(model, source, options, stage(progress, 0, 0.3), intervals)
        save_predictions(made, path, stage(progress, 0.3, 1), translated=True)
        return made.notes

    def done(notes: tuple[Message, ...]) -> None:
        epoch = model.training.epochs
        wrote = say("Wrote predictions by θ of epoch {epoch} to {path}.", epoch=epoch, path=path)
        if notes:
            session.warn(reduce(joined, notes, wrote), say("Reading options…"), ask_options)
        else:
            session.report(wrote)

    def failed(error: Exception) -> None:
        session.fail(error, say("Reading options…"), ask_options)

    session.jobs.start(say("Predicting"), work, done, failed, writes=True)


def export_animation(session: Session, charts_of: Callable[[OpenStudy], Charts]) -> None:
    """Animate the whole of the run on show, wherever the timeline stands."""
    study, kinds = session.current, {".gif": _("Animation")}
    path = session.host.ask_save(_("Export the animation"), _stem(study.document.table), kinds)
    if path is None or study.moment is None:  # the session went on while the dialog was open
        return
    end, charts, palette = study.moment.run.end(), charts_of(study), session.host.palette()
    racers = [run for run in study.document.runs if run.races(end.run)]

    def work(progress: Progress) -> Message | None:
        return save_animation(end, path, progress, charts, palette, racers)

    _write(session, end.run.dataset.table, path, work)


def export_picture(session: Session) -> None:
    table = session.current.document.table
    if not (path := session.host.ask_save(_("Save the picture"), _stem(table), {".png": "PNG"})):
        return
    picture = session.host.picture()

    def work(progress: Progress) -> None:
        check_suffix(path, ".png")
        with replacing(path) as file:
            file.write(picture)

    _write(session, table, path, work)


def _write(
    session: Session,
    table: Table | None,
    path: Path,
    work: Callable[[Progress], Message | None],
    done: Message | None = None,
) -> None:
    """Run `work`, which writes `path` and may return a warning. The table's own file is refused."""

    def write(progress: Progress) -> Message | None:
        keep_input(path, table.source.path if table else None)
        return work(progress)

    report = partial(session.report, done or say("Wrote {path}.", path=path))
    session.jobs.start(say("Writing"), write, report, writes=True)


def _stem(table: Table, *kind: str) -> str:
    return "-".join([Path(table.source.name).stem, *kind])


def copy_equation(session: Session, moment: Moment, words: Callable[[TrainedModel], str]) -> None:
    done = say("Copied the equation of epoch {epoch}.", epoch=moment.epoch)
    _copy(session, words(model_on_show(moment)), done, moment.run.dataset.table)


def copy_formula(session: Session, moment: Moment) -> None:
    model, table = model_on_show(moment), moment.run.dataset.table

    def done(formula: SheetFormula) -> None:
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
        return session.warn(declined, say("Export a calculator…"), calculator)

    session.jobs.start(say("Checking"), partial(spreadsheet_formula, model, table), done, failed)


def copy_command(session: Session, moment: Moment) -> None:
    done = say("Copied the command that repeats this run.")
    _copy_recipe(session, command_line(moment), done, moment.run.dataset.table)


def copy_python(session: Session, moment: Moment) -> None:
    done = say("Copied the Python call that repeats this run.")
    _copy_recipe(session, python_call(moment), done, moment.run.dataset.table)


def _copy_recipe(session: Session, text: str, done: Message, table: Table) -> None:
    """Copy a command or call. It reads a file, which may not hold the run's own rows."""
    session.host.copy(text)
    if doubt := _unlike_its_file(table):
        told = say("Copied, but it will not repeat this run. {cause}", cause=doubt)
        save = partial(export_table, session, table)
        session.warn(told, say("Save the table…"), save)
        return
    if table.source.path is None:
        name = table.source.name
        done = joined(done, say("It needs this table as a file named {name}.", name=name))
    session.report(done)


def _unlike_its_file(table: Table) -> Message | None:
    source = table.source
    if changes_of(table).of_rows:
        return say("It reads the file, which lacks the changes made by hand.")
    if any(note.template == KEPT_READING.template for note in table.notes):
        return KEPT_READING
    with suppress(UserError):
        now = Source.of_file(source.path) if source.path else source
        if now == source and is_intact(table):
            return None
    return say("{file} has changed or gone since it was read.", file=source.name)


def _copy(session: Session, text: str, done: Message, table: Table) -> None:
    session.host.copy(text)
    session.report(reduce(joined, about_changed_rows(table), done))
