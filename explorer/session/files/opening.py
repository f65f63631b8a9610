"""Bringing tables, studies and models in. A failure leaves what is open as it is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import TypeVar

from explorer.exports.files.model_file import read_model
from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.messages import UserError, _, joined, say
from explorer.progress import Progress
from explorer.session.core import edits
from explorer.session.core.document import Document
from explorer.session.core.view_state import Marks
from explorer.session.files.autosave import is_kept, stamp, successor
from explorer.session.files.storage import DataNotFound, Opened, open_study, read_document
from explorer.session.session import Notice, Session
from explorer.session.study import OpenStudy
from explorer.study.charts.axis import Axis
from explorer.study.data.changes import without_rows
from explorer.study.data.defaults import guess_target
from explorer.study.data.samples import Sample
from explorer.study.data.selection import Selection
from explorer.study.explain.verdict import Tone
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

T = TypeVar("T")
_USUAL = ReadOptions()


def table_patterns() -> str:
    from explorer.tables.io.formats import SUFFIXES

    return " ".join(f"*{suffix}" for suffix in SUFFIXES)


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
            session.tell(Notice(Tone.WARNING, reduce(joined, opened.doubts[:2]), button, find))
        if not kept:
            session.host.remember(path)

    def find() -> None:
        if data := session.host.ask_open(_("Find the study's data"), _("Tables"), table_patterns()):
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
