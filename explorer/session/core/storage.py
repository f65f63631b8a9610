"""A document ⇄ its table's file, or a study file."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import IO
from weakref import WeakKeyDictionary

from explorer.exports.files import study_file
from explorer.exports.files.atomic import keep_input
from explorer.exports.files.study_file import STUDY_FORMAT, STUDY_SUFFIX
from explorer.exports.files.study_migrations import hold_outs, readings, recover
from explorer.exports.files.study_runs import StoredRun, saved_changes, saved_draw, saved_run
from explorer.exports.files.study_table import saved_table, table_of
from explorer.exports.files.study_versions import (
    Arrays,
    SavedData,
    SavedLesson,
    SavedStudy,
    SavedTable,
)
from explorer.messages import Message, UserError, say
from explorer.messages.course import course
from explorer.model.settings import Settings
from explorer.progress import Progress, stage, unwatched
from explorer.session.core.document import Document
from explorer.session.core.view_state import ViewState
from explorer.study.data.changes import Changes, as_read, with_columns_of
from explorer.study.data.defaults import choose
from explorer.study.data.selection import Selection
from explorer.study.explain.coefficients import Earlier
from explorer.study.handout import Handout
from explorer.study.lessons import LESSONS
from explorer.study.lessons.base import Stage, set_up
from explorer.study.run import Run
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.spec import ReadSpec
from explorer.tables.table import Table

_LOST = -1  # as a source's time of change: whatever is at its path now is another file
# Each autosave of a small file writes its table, so that is packed once.
_packed: WeakKeyDictionary[Table, tuple[SavedTable, bytes]] = WeakKeyDictionary()


class DataNotFound(UserError):
    """The file that a study refers to is gone. The user may know where it is."""


@dataclass(frozen=True)
class Opened:
    document: Document
    view: ViewState
    doubts: tuple[Message, ...] = ()  # how it differs from what was saved
    on_new_rows: bool = False


def read_document(source: Source, options: ReadOptions, progress: Progress) -> Document:
    from explorer.tables.reader import read_table

    large = source.content is None
    table = read_table(source, options, stage(progress, 0, 0.9 if large else 1))
    digest = study_file.checksum(source, stage(progress, 0.9, 1)) if large else ""
    return Document(table, choose(table), Settings(start=course().start), checksum=digest)


def save_study(
    path: Path,
    document: Document,
    view: ViewState,
    progress: Progress = unwatched,
    *,
    refer: bool = False,
) -> bool:
    """Write a study, and tell whether its file's bytes could still be had. Runs may go on.

    With `refer`, a large file that is still as it was read is named in place of being held.
    """
    table, histories = as_read(document.table), Arrays()
    source, intact = table.source, is_intact(table)
    keep_input(path, source.path)
    home = source.member.archive if source.member else source.path
    refer = refer and intact and source.content is None and str(home).isprintable()
    typed, write_table = (None, lambda file: None) if refer else _pack(table, intact, progress)
    draws = [*dict.fromkeys(draw for run in document.runs for draw in run.dataset.draws)]
    saved = SavedStudy(
        SavedData(source.name, None if intact and not refer else str(home), document.checksum),
        vars(table.options),
        document.selection.stored(),
        document.settings.stored(),
        tuple(saved_run(run, draws, histories) for run in document.runs),
        tuple(saved_draw(draw, histories) for draw in draws),
        view.stored(),
        typed,
        spec={key: part for key, part in vars(table.spec).items() if key != "options"},
        **vars(document.handout),
        lesson=saved_lesson(view),
        earlier=vars(document.earlier) if document.earlier else None,
        changes=saved_changes(document.table),
    )
    study_file.write_study(path, saved, histories, write_table)
    return intact


def is_intact(table: Table) -> bool:
    """Tell whether the bytes that a table was read from can still be had."""
    with suppress(OSError, UserError), table.source.open():
        return table.stamp in (None, table.source.stamp())
    return False


def _pack(
    table: Table, intact: bool, progress: Progress
) -> tuple[SavedTable, Callable[[IO[bytes]], object]]:
    if table not in _packed:
        typed = saved_table(table, arrays := Arrays("table"))
        pack = partial(study_file.pack_table, arrays, table.source if intact else None, progress)
        if table.source.content is None:
            return typed, pack
        pack(buffer := io.BytesIO())
        _packed[table] = typed, buffer.getvalue()
    typed, content = _packed[table]
    return typed, lambda file: file.write(content)


def open_study(
    path: Path, view: ViewState, progress: Progress, found: Path | None = None
) -> Opened:
    """Open a study of any version. `found` is where data that has moved now lies."""
    import msgspec

    saved, arrays, source = study_file.read_study(path, stage(progress, 0, 0.4))
    data, view, typed = saved.data, view.restored(saved.view), None
    places = [found] if found else [Path(str(data.path)), path.parent / Path(data.name).name]
    source = source or study_file.find_source(data, places, stage(progress, 0.4, 0.5))
    with STUDY_FORMAT.checking(path.name):
        options, spec = msgspec.convert(saved.reading, ReadOptions), None
        if saved.spec or saved.table:
            spec = msgspec.convert((saved.spec or {}) | {"options": saved.reading}, ReadSpec)
        if saved.table and spec:
            lost = Source(data.name, places[0], None, _LOST)
            typed = table_of(saved.table, arrays, source or lost, spec)
        selection = Selection.from_stored(saved.selection)
        stored = [StoredRun.of(each, arrays) for each in saved.runs]
        draws = hold_outs(saved.draws, arrays)
        document = partial(
            Document,
            settings=Settings.from_stored(saved.settings),
            checksum=data.sha256,
            handout=Handout(*(getattr(saved, each.name) for each in fields(Handout))),
            earlier=msgspec.convert(saved.earlier, Earlier) if saved.earlier else None,
        )
    if typed:
        tables = iter([typed])
    elif source:
        used = {
            name for each in (selection, *(r.selection for r in stored)) for name in each.columns
        }
        tables = readings(source, spec or options, used, stage(progress, 0.5, 0.8))
    else:
        fresh = _new_rows(saved, options, places, stage(progress, 0.5, 1))
        chosen, unfit = _fitting(fresh.table, replace(selection, exclude_lines=()))
        told = say(
            "{path} has changed since this study was saved, so it opens with its choices on the "
            "new rows. Its runs, excluded rows and edited cells belong to the old rows, and stay "
            "in the study's file.",
            path=fresh.table.source.path,
        )
        made = document(fresh.table, chosen, checksum=fresh.checksum)
        made = replace(made, settings=made.settings.rescaled(made.settings.scaling))
        return Opened(made, view, (told, *unfit), on_new_rows=True)
    restoration, runs, doubts = recover(tables, stored, draws, stage(progress, 0.8, 1))
    with STUDY_FORMAT.checking(path.name):
        table = restoration.table(saved.changes)
    selection, unfit = _fitting(table, restoration.selection(selection, saved.changes))
    if unfit and spec:  # it fixes the names, so no later reader is the cause
        raise STUDY_FORMAT.damaged(path.name, say("it names columns that its data lacks"))
    if lesson := saved.lesson:
        try:
            view = _in_lesson(view, lesson, restoration.table(lesson.changes), runs)
        except (ValueError, LookupError):
            unfit = (say("The study's lesson could not be taken up again."), *unfit)
    return Opened(document(table, selection, runs=(*runs,)), view, (*doubts, *unfit))


def saved_lesson(view: ViewState) -> SavedLesson | None:
    if (attempt := view.lesson) is None:
        return None
    return SavedLesson(
        attempt.lesson.name,
        attempt.given.dataset.selection.stored(),
        saved_changes(attempt.given.dataset.table),
        tuple(run.number for run in attempt.earlier),
        int(attempt.stage),
        attempt.prediction,
        attempt.revealed,
        view.bests_by_hand.get(attempt.given.bowl.lowest_cost),
    )


def _in_lesson(view: ViewState, saved: SavedLesson, table: Table, runs: Sequence[Run]) -> ViewState:
    lesson = {each.name: each for each in LESSONS}[saved.name]
    attempt = replace(
        set_up(lesson, table, Selection.from_stored(saved.selection), unwatched),
        earlier=tuple(run for run in runs if run.number in saved.earlier),
        stage=Stage(saved.stage),
        prediction=saved.prediction,
        revealed=saved.revealed,
    )
    best, lowest = saved.best_by_hand, attempt.given.bowl.lowest_cost
    return replace(view, lesson=attempt, bests_by_hand={} if best is None else {lowest: best})


def _new_rows(
    saved: SavedStudy, options: ReadOptions, places: list[Path], progress: Progress
) -> Document:
    """Read the file that now stands in place of a study's own, under the names that it gave."""
    present = [each for each in places if each.is_file() and each.suffix.lower() != STUDY_SUFFIX]
    if not present:
        raise DataNotFound(say("This study's data is no longer at {path}.", path=places[0]))
    options = replace(options, last_row=None, keep_lines=())
    fresh = read_document(Source.of_file(present[0]), options, progress)
    names = [name for name in (saved.spec or {}).get("names", ()) if name]
    changes = Changes(dict(saved.changes.names), formulas=dict(saved.changes.formulas))
    return replace(fresh, table=with_columns_of(fresh.table, names, changes))


def _fitting(table: Table, selection: Selection) -> tuple[Selection, tuple[Message, ...]]:
    """Return the selection or, where the table lacks its columns, the default one and why."""
    if not (lacking := tuple(name for name in selection.columns if name not in table.names)):
        return selection, ()
    told = say("The table no longer has {names}, so the columns were chosen afresh.", names=lacking)
    return choose(table), (told,)
