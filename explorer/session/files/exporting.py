"""Taking results out: to files, and to the clipboard."""

from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path

from explorer.exports.files.atomic import check_suffix, keep_input, replacing
from explorer.exports.files.csv_files import Dialect, save_costs, save_predictions, save_table
from explorer.exports.formats import FORMATS, export_model
from explorer.exports.images.animation import save_animation
from explorer.exports.images.picture import save_chart
from explorer.messages import Message, _, joined, say
from explorer.progress import Progress, stage
from explorer.session.files.opening import table_patterns
from explorer.session.files.saving import write
from explorer.session.session import Notice, Session
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.film import Charts, naming_changes
from explorer.study.explain.verdict import Tone
from explorer.study.predict.file_prediction import predict_file, predict_next
from explorer.study.predict.trained import TrainedModel, trained_model
from explorer.study.run import Moment
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Table


def export(session: Session, moment: Moment, suffix: str = ".json") -> None:
    kinds = {each: FORMATS[each].title for each in (suffix, *FORMATS)}
    own_words = {".html": (_("Report"), _("report")), ".xlsx": (_("Calculator"), _("calculator"))}
    title, kind = own_words.get(suffix, (_("Export θ"), _("model")))
    path = session.host.ask_save(title, _stem(moment.run.dataset.table, kind), kinds)
    if path:

        def work(progress: Progress) -> Message | None:
            model = trained_model(moment, stage(progress, 0, 0.5))
            return export_model(path, moment, model, stage(progress, 0.5, 1), translated=True)

        done = say("Exported the model of epoch {epoch} to {path}.", epoch=moment.epoch, path=path)
        write(session, path, work, done)


def export_costs(session: Session, moment: Moment) -> None:
    title = _("Export the cost history")
    if path := session.host.ask_save(
        title, _stem(moment.run.dataset.table, _("costs")), {".csv": "CSV"}
    ):

        def work(progress: Progress) -> None:
            keep_input(path, moment.run.dataset.table.source.path)
            save_costs(moment, path, progress)

        done = say("Exported J up to epoch {epoch} to {path}.", epoch=moment.epoch, path=path)
        write(session, path, work, done)


def export_table(session: Session, table: Table) -> None:
    stem = _stem(table, _("edited"))
    if path := session.host.ask_save(_("Save the table"), stem, {".csv": "CSV"}):
        write(session, path, partial(save_table, table, path))


def export_chart(session: Session, chart: Chart) -> None:
    if study := session.study:
        moment = study.moment
        chart = naming_changes(chart, moment.run.dataset.table if moment else study.document.table)
    if path := session.host.ask_save(_("Save the plot"), _("plot"), {".png": "PNG", ".svg": "SVG"}):
        write(session, path, lambda progress: save_chart(chart, path))


def predict_a_file(session: Session, model: TrainedModel) -> None:
    source = session.host.ask_open(_("Choose the rows to predict"), _("Tables"), table_patterns())
    if not source:
        return
    stem = source.stem + "-" + _("predictions")
    if path := session.host.ask_save(_("Save the predictions"), stem, {".csv": "CSV"}):
        _predict(session, model, source, path, ReadOptions())


def export_forecast(session: Session, model: TrainedModel, count: int) -> None:
    marks = Dialect.of(session.study.document.table, True) if session.study else Dialect()
    options = ReadOptions(separator=marks.separator, decimal="," if marks.decimal == "," else ".")
    source = session.study.document.table.source.path if session.study else None
    if path := session.host.ask_save(_("Export the forecast"), _("predictions"), {".csv": "CSV"}):

        def work(progress: Progress) -> Message | None:
            keep_input(path, source)
            made = predict_next(model, count, options, model.uncertainty is not None)
            save_predictions(made, path, progress, translated=True)
            return model.doubt

        write(session, path, work)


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
        doubts = Notice(
            Tone.WARNING, reduce(joined, notes, wrote), say("Reading options…"), ask_options
        )
        session.tell(doubts if notes else Notice(Tone.GOOD, wrote))

    def failed(error: Exception) -> None:
        session.fail(error, say("Reading options…"), ask_options)

    session.jobs.start(say("Predicting"), work, done, failed, writes=True)


def export_animation(session: Session, charts_of: Callable[[OpenStudy], Charts]) -> None:
    """All of the run on show, wherever the timeline stands."""
    study = session.study
    if study is None or study.moment is None:
        return
    kinds = {".gif": _("Animation")}
    if not (
        path := session.host.ask_save(_("Export the animation"), _stem(study.document.table), kinds)
    ):
        return
    if study.moment is None:  # the session went on while the dialog was open
        return
    end, charts, palette = study.moment.run.end(), charts_of(study), session.host.palette()
    racers = [run for run in study.document.runs if run.races(end.run)]

    def work(progress: Progress) -> Message | None:
        keep_input(path, end.run.dataset.table.source.path)
        return save_animation(end, path, progress, charts, palette, racers)

    write(session, path, work)


def export_picture(session: Session) -> None:
    study = session.study
    if study and (
        path := session.host.ask_save(
            _("Save the picture"), _stem(study.document.table), {".png": "PNG"}
        )
    ):
        picture, source = session.host.picture(), study.document.table.source.path

        def work(progress: Progress) -> None:
            check_suffix(path, ".png")
            keep_input(path, source)
            with replacing(path) as file:
                file.write(picture)

        write(session, path, work)


def _stem(table: Table, *kind: str) -> str:
    return "-".join([Path(table.source.name).stem, *kind])
