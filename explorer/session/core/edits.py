"""Edits: functions from a document to a document. One that is refused raises UserError."""

from dataclasses import replace
from typing import Any

from explorer.messages import UserError
from explorer.model.losses.base import EVEN_ODDS
from explorer.model.settings import Settings
from explorer.session.core.document import Document
from explorer.study.data.changes import carried_over, only_renamed
from explorer.study.data.defaults import retarget
from explorer.study.data.filters import passing
from explorer.study.data.selection import Selection, check
from explorer.study.data.shaping import renamed
from explorer.study.handout import Handout
from explorer.study.run import Need, Run
from explorer.tables.table import Table


def use(document: Document, selection: Selection, settings: Settings) -> Document:
    for name in selection.columns:  # choices held from before a renaming are refused
        document.table.column(name)
    return replace(document, selection=replace(selection, seed=settings.seed), settings=settings)


def select(document: Document, selection: Selection) -> Document:
    if selection == document.selection:
        return document
    # A θ chosen on the surface belongs to the columns that it was chosen for.
    settings, before = document.settings.rescaled(document.settings.scaling), document.selection
    if (selection.target, selection.loss) != (before.target, before.loss):
        settings = replace(settings, threshold=EVEN_ODDS)
    return use(document, selection, settings)


def set_target(document: Document, name: str) -> Document:
    return select(document, retarget(document.table, document.selection, name))


def set_value(document: Document, name: str, value: Any) -> Document:
    """Set any field of the selection or the settings."""
    settings = document.settings
    if name not in Settings.declarations():
        return select(document, document.selection.changed(**{name: value}))
    if name == "scaling":
        settings = settings.rescaled(value)
    return use(document, document.selection, settings.changed(**{name: value}))


def set_threshold(document: Document, threshold: float) -> Document:
    """Set the threshold, for the runs too: it changes no θ."""
    runs = (run.at_threshold(threshold) if run.has(Need.CLASSES) else run for run in document.runs)
    return replace(document, settings=document.settings.changed(threshold=threshold), runs=(*runs,))


def use_table(document: Document, table: Table) -> Document:
    """Use the table with edited points. A category may come or go with them, and its θ too."""
    selection, settings = document.selection, document.settings
    by_level = selection.calendar or selection.categories
    if by_level or any(table.column(name).levels for name in selection.features):
        settings = settings.rescaled(settings.scaling)
    return replace(document, table=table, settings=settings)


def put_run(document: Document, run: Run) -> Document:
    """Put a run in place of the one with its number, or else at the end."""
    runs = {each.number: each for each in (*document.runs, run)}
    return replace(document, runs=(*runs.values(),))


def delete_run(document: Document, number: int) -> Document:
    return replace(document, runs=tuple(run for run in document.runs if run.number != number))


def relabel_run(document: Document, number: int, name: str, hidden: bool) -> Document:
    run = document.run(number)
    return put_run(document, run.labelled(name.strip(), hidden)) if run else document


def restore_run(document: Document, run: Run) -> Document:
    return use(replace(document, table=run.dataset.table), run.dataset.selection, run.settings)


def write_handout(document: Document, *fields: Any) -> Document:
    return replace(document, handout=Handout(*fields))


def swap(document: Document, fresh: Document) -> Document:
    """Use another file's rows, with the selection carried over to them. The runs go."""
    settings = document.settings.rescaled(document.settings.scaling)
    return use(replace(fresh, handout=document.handout), fresh.selection, settings)


def forget_earlier(document: Document) -> Document:
    return replace(document, earlier=None)


def reread(document: Document, fresh: Document) -> Document:
    """Use the same file, read under other options. Choices that still fit stay; the runs go."""
    selection, settings = document.selection, document.settings
    table = document.table
    if table.layout.sheet != fresh.table.layout.sheet:  # its lines are other rows
        table, selection = only_renamed(table), replace(selection, exclude_lines=())
    table = carried_over(table, fresh.table)
    usual = renamed(fresh.selection, dict(zip(fresh.table.names, table.names, strict=False)))
    fresh = replace(fresh, table=table, selection=usual, handout=document.handout)
    try:
        check(fresh.table, selection)
        passing(fresh.table, selection.where)
    except UserError:
        return fresh
    if not {*selection.columns} <= {*fresh.table.names}:
        return fresh
    return use(fresh, selection, settings.rescaled(settings.scaling))
