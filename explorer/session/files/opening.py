"""Opening, reloading and swapping tables, studies and models. A failure loses nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import TypeVar

from explorer.exports.files.model_file import read_model
from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.messages import Message, UserError, _, joined, say, say_count
from explorer.progress import Progress, stage
from explorer.session.core import edits
from explorer.session.core.autosave import is_kept, stamp, successor
from explorer.session.core.document import Document
from explorer.session.core.storage import DataNotFound, Opened, is_intact, open_study, read_document
from explorer.session.core.view_state import MODEL, Marks
from explorer.session.session import Notice, Session
from explorer.session.study import OpenStudy
from explorer.study.charts.axis import Axis
from explorer.study.data.carrying import carried, with_baselines_of
from explorer.study.data.changes import as_read, changes_of, with_columns_of, without_rows
from explorer.study.data.dataset import prepare
from explorer.study.data.defaults import guess_target
from explorer.study.data.samples import Sample
from explorer.study.data.selection import Selection
from explorer.study.explain.coefficients import Earlier
from explorer.study.explain.verdict import Tone
from explorer.study.run import Run
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Table

T = TypeVar("T")
_USUAL = ReadOptions()


def table_patterns() -> str:
    from explorer.tables.io.formats import SUFFIXES

    return " ".join(f"*{suffix}" for suffix in SUFFIXES)


def ask_for_table(session: Session, title: str) -> Path | None:
    return session.host.ask_open(title, _("Tables"), table_patterns())


def ask_to_open(session: Session) -> None:
    patterns = f"{table_patterns()} *{STUDY_SUFFIX}"
    if path := session.host.ask_open(_("Open"), _("Tables, studies and models"), patterns):
        open_file(session, path)


def open_file(session: Session, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == STUDY_SUFFIX:
        _open_study(session, path)
    elif suffix == ".json" and not _is_table(path):
        show = partial(session.host.show_model, path.name)
        session.jobs.start(say("Reading"), lambda progress: read_model(path), show)
    else:
        load(session, lambda progress: Source.of_file(path), partial(open_source, session))


def _is_table(path: Path) -> bool:
    from explorer.tables.io.formats import format_of

    try:
        return format_of(Source(path.name, path)) is not None
    except OSError:
        return False


def paste(session: Session) -> None:
    text = session.host.pasted()
    if text.strip():
        open_source(session, Source.of_text(_("pasted cells"), text))
    else:
        session.fail(UserError(say("Copy some cells from a spreadsheet first.")))


def open_sample(session: Session, sample: Sample, *, train: bool = False) -> None:
    def done(document: Document) -> None:
        study = session.open(replace(document, selection=sample.selection), session.next_view)
        if train:
            study.playback.toggle()

    load(session, partial(read_document, sample.source(), _USUAL), done)


def open_blank(session: Session, classes: bool = False) -> None:
    """Open a sheet to draw points on: a table of its two corners, with both rows deleted."""
    lines = ["x1,x2,y", "0,0,A", "10,10,B"] if classes else ["x,y", "0,0", "10,10"]
    names = lines[0].split(",")

    def done(document: Document) -> None:
        blank = Document(without_rows(document.table, [0, 1]), Selection("y", (*names[:-1],)))
        frame = Axis.around(names[0], [0, 10]), Axis.around(names[1], [0, 10])
        session.open(blank, replace(session.next_view, editing_points=True, zooms={"fit": frame}))

    corners = Source.of_text(_("blank sheet"), "\n".join(lines))
    load(session, partial(read_document, corners, _USUAL), done)


def open_source(session: Session, source: Source, options: ReadOptions = _USUAL) -> None:
    """Read and open a table. Reading the open table's source again is an edit, with undo."""

    def done(document: Document) -> None:
        study, doubtful = session.study, not guess_target(document.table).plain
        if study and study.document.table.source is source:
            had_runs, target = bool(study.document.runs), study.document.selection.target
            study.edit(edits.reread, document)
            marks = Marks(study.view.marks.line)
            study.look(marked_row=None, selected_rows=frozenset(), marks=marks)
            if doubtful and study.document.selection.target != target:
                study.look(asking=True)
            session.tell(_runs_cleared(session, study) if had_runs else None)
        else:
            session.open(document, replace(session.next_view, asking=doubtful))
        if source.path:
            session.host.remember(source.path)

    def failed(error: Exception) -> None:
        again = partial(open_source, session, source)
        ask = partial(session.host.ask_reading, source, options, again)
        session.fail(error, say("Reading options…"), ask)

    load(session, partial(read_document, source, options), done, failed)


def _runs_cleared(session: Session, study: OpenStudy) -> Notice:
    reread = study.document

    def undo() -> None:
        while study.undo_list.past and reread in (*study.undo_list.past, study.document):
            study.undo()
        session.tell(None)

    return Notice(Tone.WARNING, say("Reading the file again cleared the runs."), say("Undo"), undo)


def _open_study(session: Session, path: Path, found: Path | None = None) -> None:
    if kept := is_kept(path):
        session.autosave.keep_now()  # it may be the open study's own file
        path = successor(path)
    before = stamp(path)

    def done(opened: Opened) -> None:
        # A kept file that holds more than was opened must not be replaced by it.
        partly = kept and (opened.doubts or stamp(path) != before)
        study = session.open(opened.document, opened.view, None if partly else path)
        study.file_name = "" if kept else path.name
        if opened.doubts:
            button = say("Find the data…") if opened.on_new_rows else None
            session.warn(reduce(joined, opened.doubts[:2]), button, find)
        if not kept:
            session.host.remember(path)

    def find() -> None:
        if data := ask_for_table(session, _("Find the study's data")):
            _open_study(session, path, data)

    def failed(error: Exception) -> None:
        findable = isinstance(error, DataNotFound)
        session.fail(error, say("Find the data…") if findable else None, find)

    load(session, partial(open_study, path, session.next_view, found=found), done, failed)


def load(
    session: Session,
    work: Callable[[Progress], T],
    done: Callable[[T], None],
    failed: Callable[[Exception], None] | None = None,
) -> None:
    if session.loading:
        session.loading.cancel()
    session.loading = session.jobs.start(say("Reading"), work, done, failed)


def reload(session: Session) -> None:
    if path := session.current.document.table.source.path:
        swap_in(session, path)


def reread(session: Session, table: Table, options: ReadOptions) -> None:
    """Read the open table's file under other options, unless it holds other rows by now."""
    source = table.source
    if source.changed_at() and not is_intact(table):
        told = say("{file} has changed since it was read.", file=source.name)
        first = say("Reload it before you change how it is read.")
        session.warn(joined(told, first), say("Reload"), partial(reload, session))
    else:
        open_source(session, source, options)


def ask_to_swap(session: Session) -> None:
    if path := ask_for_table(session, _("Swap in another file")):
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
    study, old = session.current, session.current.document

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
            choices = study.document.selection, study.document.settings
            study.playback.train([choices], gesture=gesture)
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
    if by_hand := changes_of(old.table).of_rows:
        dropped = say("The rows and values that were changed by hand are not carried over.")
        told = joined(told, dropped)
    if lost := len(old.selection.exclude_lines) - len(fresh.selection.exclude_lines):
        gone = say_count(
            "{count} excluded row is not in it as it was, so nothing is excluded in its place.",
            "{count} excluded rows are not in it as they were, so nothing is excluded in their "
            "place.",
            lost,
        )
        return Notice(Tone.WARNING, joined(told, gone))
    return Notice(Tone.WARNING if by_hand else Tone.GOOD, told)
