"""Reloading the open file, or putting another in its place, under the same model."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from explorer.messages import Message, _, joined, say, say_count
from explorer.progress import Progress, stage
from explorer.session.core import edits
from explorer.session.core.document import Document
from explorer.session.core.view_state import MODEL
from explorer.session.files.opening import load, open_source, table_patterns
from explorer.session.files.storage import is_intact, read_document
from explorer.session.session import Notice, Session
from explorer.study.data.carrying import carried, with_baselines_of
from explorer.study.data.changes import as_read, changes_of, with_columns_of
from explorer.study.data.dataset import prepare
from explorer.study.explain.coefficients import Earlier
from explorer.study.explain.verdict import Tone
from explorer.study.run import Run
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Table


def reload(session: Session) -> None:
    if session.study and (path := session.study.document.table.source.path):
        swap_in(session, path)


def reread(session: Session, table: Table, options: ReadOptions) -> None:
    """Read the open table's file under other options, unless it holds other rows by now."""
    source = table.source
    if source.changed_at() and not is_intact(table):
        told = say("{file} has changed since it was read.", file=source.name)
        first = say("Reload it before you change how it is read.")
        session.tell(
            Notice(Tone.WARNING, joined(told, first), say("Reload"), partial(reload, session))
        )
    else:
        open_source(session, source, options)


def ask_to_swap(session: Session) -> None:
    if path := session.host.ask_open(_("Swap in another file"), _("Tables"), table_patterns()):
        swap_in(session, path)


def offer_reload(session: Session) -> None:
    """Offer to reload a file that has changed, once for each change."""
    study = session.study
    if study is None or (path := study.document.table.source.path) is None:
        return
    if (changed := study.document.table.source.changed_at()) in (None, study.view.change_offered):
        return
    study.look(change_offered=changed)
    told = say("{file} has changed since it was read.", file=path.name)
    session.tell(Notice(Tone.NEUTRAL, told, say("Reload"), partial(reload, session)))


def swap_in(session: Session, path: Path) -> None:
    """Put another file under the model, as one edit. One that cannot take it is refused."""
    if (study := session.study) is None:
        return
    old = study.document

    def done(fresh: Document) -> None:
        if session.study is not study:
            return
        now = study.document
        if (now.table, now.selection, now.settings) != (old.table, old.selection, old.settings):
            swap_in(session, path)  # it was edited while the file was being read
            return
        study.playback.stop()
        study.edit(edits.swap, fresh, gesture=(gesture := object()))
        if old.runs:
            study.playback.train(
                [(study.document.selection, study.document.settings)], gesture=gesture
            )
        study.look(selected_rows=frozenset(), marked_row=None, zooms={})
        if fresh.earlier:
            study.look(workspace=MODEL, page="effects", enlarged=None)
        session.host.remember(path)
        session.tell(_notice(old, fresh))

    known = study.preparation.preview
    load(session, partial(_swapped, old, known, path), done)


def _swapped(old: Document, known: Run | None, path: Path, progress: Progress) -> Document:
    fresh = read_document(Source.of_file(path), _options(old.table), stage(progress, 0, 0.8))
    table = with_columns_of(fresh.table, as_read(old.table).names, changes_of(old.table))
    fresh, selection = replace(fresh, table=table), carried(old.selection, old.table, table)
    if known is None:
        return replace(fresh, selection=selection)
    design = prepare(table, selection, stage(progress, 0.8, 1)).design
    selection = with_baselines_of(selection, known.dataset.design, design)
    return replace(fresh, selection=selection, earlier=Earlier.of(known))


def _options(table: Table) -> ReadOptions:
    """Carry the options over, less those of single lines. The old file settles any doubt."""
    specs = {column.name: column.spec for column in as_read(table).columns}
    return replace(
        table.options,
        last_row=None,
        keep_lines=(),
        usual_decimal=table.layout.decimal,
        usual_date_order=table.layout.date_order,
        usual_columns=specs,
    )


def _notice(old: Document, fresh: Document) -> Notice:
    told: Message = say(
        "{file} now gives {rows} rows, in place of {before}. The model keeps its shape.",
        file=fresh.table.source.name,
        rows=fresh.table.data_count,
        before=old.table.data_count,
    )
    if old.runs:
        told = joined(told, say("Undo brings back the old rows and their runs."))
    kept = changes_of(fresh.table).formulas
    if unfit := tuple(name for name in changes_of(old.table).formulas if name not in kept):
        told = joined(told, say("These new columns do not fit it: {names}.", names=unfit))
    by_hand = changes_of(old.table).of_rows
    if by_hand:
        told = joined(
            told, say("The rows and values that were changed by hand are not carried over.")
        )
    if lost := len(old.selection.exclude_lines) - len(fresh.selection.exclude_lines):
        gone = say_count(
            "{count} excluded row is not in it as it was, so nothing is excluded in its place.",
            "{count} excluded rows are not in it as they were, so nothing is excluded in their "
            "place.",
            lost,
        )
        return Notice(Tone.WARNING, joined(told, gone))
    return Notice(Tone.WARNING if by_hand else Tone.GOOD, told)
