"""Writing a new column: its preview, the names that complete it, and adding or deleting it."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.messages import Message, UserError, _, say
from explorer.progress import Progress
from explorer.session.core import edits
from explorer.session.core.document import Document
from explorer.session.editing.columns import MenuEntry
from explorer.session.session import Notice, Session
from explorer.session.study import OpenStudy
from explorer.study.data import changes, shaping
from explorer.study.data.formulas.functions import computed
from explorer.study.data.formulas.parser import CALLS, WORD, parsed, spelled
from explorer.study.data.profile import cell
from explorer.study.data.selection import objection
from explorer.study.data.ties import by_formula
from explorer.study.explain.verdict import Tone
from explorer.tables.table import Table, fold

_PREVIEWED = 5
_BEGUN = re.compile(rf"(?:\[[^\[\]]*|{WORD})$")


def preview(table: Table, definition: str) -> Message:
    """The first rows of NAME = FORMULA. Raises UserError if it cannot be a column."""
    name, text = changes.parted(definition)
    end = table.names.index(name) if name in changes.changes_of(table).formulas else None
    name = changes.free_name(table, name, None) if end is None else name
    new = parsed(name, text, {c.name: c.kind for c in table.columns[:end]}, typed=True)
    rows, read = min(_PREVIEWED, table.row_count), map(table.column, new.reads)
    first = {column.name: replace(column, values=column.values[:rows]) for column in read}
    made = computed(name, new.tree, first, rows)
    cells = tuple(cell(made, row, 6) or _("gap") for row in range(rows))
    return say("First rows: {values}. Enter keeps it.", values=cells)


def completions(table: Table, typed: str) -> tuple[int, list[str]]:
    """Where the name that is being typed starts, and what may take its place."""
    if "=" not in typed or typed.count('"') % 2 or not (begun := _BEGUN.search(typed)):
        return len(typed), []
    wanted = fold(begun[0].removeprefix("["))
    names = sorted(table.names, key=lambda name: not fold(name).startswith(wanted))
    found = [spelled(name) for name in names if wanted in fold(name)]
    found += [f"{name}(" for name in CALLS if name.startswith(begun[0].lower())]
    return begun.start(), [each for each in found if each != begun[0]]


def keep_formula(session: Session, definition: str) -> None:
    """Add or change a column, on a worker. A new one is a feature, unless it is a giveaway."""
    study = session.current
    before, (name, text) = study.document, changes.parted(definition)

    def work(progress: Progress) -> Table:
        table = changes.with_formula(before.table, name, text)
        if table.row_count and np.isnan(table.column(name).values).all():
            raise UserError(say("This formula has no value in any row."))
        return table

    def done(table: Table) -> None:
        if study is not session.study or study.document.table is not before.table:
            return
        selection = study.document.selection
        tie = by_formula(changes.new_columns(table), selection.target).get(name)
        if not (tie or name in before.table.names or objection(table.column(name))):
            selection = replace(selection, features=(*selection.features, name))
        _use(study, replace(study.document, table=table, selection=selection))
        study.look(against=name)
        aim = partial(study.edit, edits.set_target, name)
        session.tell(Notice(Tone.NEUTRAL, tie, say("Make it the target"), aim) if tie else None)

    session.jobs.start(say("Computing"), work, done)


def _delete(study: OpenStudy, name: str) -> None:
    document = study.document
    selection = shaping.without(document.selection, [name])
    if name in selection.columns:
        raise UserError(say("“{name}” is still the target, a filter or the like.", name=name))
    table = changes.without_formula(document.table, name)
    _use(study, replace(document, table=table, selection=selection))


def _use(study: OpenStudy, document: Document) -> None:
    study.playback.stop()
    settings = document.settings.rescaled(document.settings.scaling)
    study.edit(lambda _before: replace(document, settings=settings))
    study.look(by_hand=True, formula="")


def formula_entries(study: OpenStudy, name: str) -> list[MenuEntry]:
    """The entries that formulas add to a column's menu."""
    text = changes.changes_of(study.document.table).formulas.get(name)
    if text is None:
        write = partial(study.show_table, formula=f" = {spelled(name)}")
        return [MenuEntry(say("New column from it…"), write)]
    write = partial(study.show_table, formula=f"{spelled(name)} = {text}")
    delete = partial(_delete, study, name)
    return [MenuEntry(say("Edit its formula…"), write), MenuEntry(say("Delete it"), delete)]
