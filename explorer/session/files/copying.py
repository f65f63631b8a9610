"""Copying the equation, the spreadsheet formula or the command to the clipboard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce

from explorer.exports.documents.command import command_line, python_call
from explorer.exports.files.study_migrations import KEPT_READING
from explorer.exports.spreadsheet.formula import SheetFormula, spreadsheet_formula
from explorer.messages import Message, UserError, joined, say
from explorer.session.files.exporting import export, export_table
from explorer.session.files.storage import is_intact
from explorer.session.session import Notice, Session
from explorer.study.data.changes import about_changed_rows, changes_of
from explorer.study.explain.verdict import Tone
from explorer.study.predict.trained import TrainedModel, model_on_show
from explorer.study.run import Moment
from explorer.tables.source import Source
from explorer.tables.table import Table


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
        return session.tell(Notice(Tone.WARNING, declined, say("Export a calculator…"), calculator))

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
        session.tell(Notice(Tone.WARNING, told, say("Save the table…"), save))
        return
    if table.source.path is None:
        name = table.source.name
        done = joined(done, say("It needs this table as a file named {name}.", name=name))
    session.tell(Notice(Tone.GOOD, done))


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
    session.tell(Notice(Tone.GOOD, reduce(joined, about_changed_rows(table), done)))
