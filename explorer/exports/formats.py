"""The files that a model can be exported as. To add one, write its function and list it here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from explorer.exports.documents.report import report_html
from explorer.exports.documents.script import model_script
from explorer.exports.files.atomic import check_suffix, keep_input, write_text
from explorer.exports.files.csv_files import Dialect, theta_rows, with_changes_named
from explorer.exports.files.model_file import model_json
from explorer.exports.images.animation import save_animation
from explorer.exports.spreadsheet.calculator import save_calculator
from explorer.messages import Message, say
from explorer.progress import Progress
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import Moment


@dataclass(frozen=True)
class Export:
    path: Path
    moment: Moment
    model: TrainedModel
    progress: Progress
    translated: bool  # whether a table's headers are for people, not programs


@dataclass(frozen=True)
class Format:
    title: Message
    write: Callable[[Export], Message | None]  # which may give a warning


def _theta_csv(export: Export) -> None:
    table = export.moment.run.dataset.table
    dialect = Dialect.of(table, export.translated)
    dialect.save(export.path, with_changes_named(theta_rows(export.model, dialect), table, dialect))


def _calculator(export: Export) -> None:
    save_calculator(export.model, export.moment.run.dataset, export.path, export.progress)


def _script(export: Export) -> None:
    run = export.moment.run
    write_text(export.path, model_script(export.model, run.dataset, run.plan))


FORMATS = {
    ".json": Format(say("Model file"), lambda e: write_text(e.path, model_json(e.model))),
    ".csv": Format(say("Table of θ"), _theta_csv),
    ".xlsx": Format(say("Spreadsheet calculator"), _calculator),
    ".py": Format(say("Python script"), _script),
    ".html": Format(
        say("Report"), lambda e: write_text(e.path, report_html(e.moment, e.model, e.progress))
    ),
    ".gif": Format(say("Animation"), lambda e: save_animation(e.moment, e.path, e.progress)),
}


def format_for(path: Path, source: Path | None) -> Format:
    """The format that a path names. Call it before long work, to refuse a bad name at once."""
    check_suffix(path, *FORMATS)
    keep_input(path, source)
    return FORMATS[path.suffix.lower()]


def export_model(
    path: Path, moment: Moment, model: TrainedModel, progress: Progress, translated: bool = False
) -> Message | None:
    chosen = format_for(path, moment.run.dataset.table.source.path)
    return chosen.write(Export(path, Moment(moment.run, moment.epoch), model, progress, translated))
