"""Giving a column another name, in the table and in every run."""

from dataclasses import replace

from explorer.messages import UserError, say
from explorer.progress import Progress
from explorer.session.core.document import Document
from explorer.session.session import Session
from explorer.study.data import changes
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.shaping import renamed
from explorer.study.run import Run


def rename_column(session: Session, column: str, name: str) -> None:
    """On a worker, since each run's rows are prepared again under the new name."""
    if (study := session.study) is None or column not in study.document.table.names:
        return
    document = study.document
    try:
        table = changes.with_name(document.table, column, name)
    except UserError as error:
        session.fail(error)
        return
    if table.names == document.table.names:
        return

    def done(result: Document) -> None:
        if study.document is document:
            study.edit(lambda document: result)
        elif study is session.study:  # it was edited meanwhile
            rename_column(session, column, name)

    session.jobs.start(say("Renaming"), lambda p: _renamed(document, column, name, p), done)


def _renamed(document: Document, column: str, name: str, progress: Progress) -> Document:
    every = {document.table, *(run.dataset.table for run in document.runs)}
    tables = {table: changes.with_name(table, column, name) for table in every}
    names = {column: tables[document.table].names[document.table.names.index(column)]}
    datasets: dict[Dataset, Dataset] = {}
    for old in {run.dataset for run in document.runs}:
        draws = [old.draw] if old.draw else []
        new = prepare(tables[old.table], renamed(old.selection, names), progress, draws)
        vars(new)["problem"] = old.problem  # the same numbers; runs on one bowl are drawn together
        datasets[old] = new
    runs = tuple(
        Run(datasets[run.dataset], run.settings, run.number, run.name, run.hidden, run.descent)
        for run in document.runs
    )
    selection = renamed(document.selection, names)
    return replace(document, table=tables[document.table], selection=selection, runs=runs)
