"""Copying the equation, the spreadsheet formula or the command to the clipboard."""

from collections.abc import Callable
from functools import partial, reduce

from explorer.exports.documents.command import command_line, python_call
from explorer.exports.spreadsheet.formula import Formula, spreadsheet_formula
from explorer.messages import Message, UserError, joined, say
from explorer.session.files.exporting import export, export_table
from explorer.session.session import Notice, Session
from explorer.study.data.changes import about_changed_rows, changes_of
from explorer.study.explain.verdict import Tone
from explorer.study.predict.trained import TrainedModel, model_on_show
from explorer.study.run import Moment
from explorer.tables.table import Table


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
