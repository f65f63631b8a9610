"""A document ⇄ its table's file, or a study file."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from explorer.exports.files import study_file
from explorer.exports.files.study_file import STUDY_FORMAT, Contents
from explorer.exports.files.study_versions import (
    SavedChanges,
    SavedData,
    SavedDraw,
    SavedRun,
    SavedStudy,
)
from explorer.messages import Message, say
from explorer.model.record import Outcome, Record
from explorer.model.settings import Settings
from explorer.progress import Progress, stage
from explorer.session.core.document import Document
from explorer.session.core.view_state import ViewState
from explorer.study.data.changes import Changes, changed, changes_of
from explorer.study.data.dataset import Dataset, prepare_fully
from explorer.study.data.defaults import choose
from explorer.study.data.holdout import Draw
from explorer.study.data.selection import Selection
from explorer.study.explain.earlier import Earlier
from explorer.study.handout import Handout
from explorer.study.run import Run
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.spec import ReadSpec
from explorer.tables.table import Table


@dataclass(frozen=True)
class Opened:
    document: Document
    view: ViewState
    doubts: tuple[Message, ...] = ()


def read_document(source: Source, options: ReadOptions, progress: Progress) -> Document:
    from explorer.tables.reader import read_table

    large = source.path if source.content is None else None
    table = read_table(source, options, stage(progress, 0, 0.9 if large else 1))
    digest = study_file.checksum(large, stage(progress, 0.9, 1)) if large else ""
    return Document(table, choose(table), checksum=digest)


def save_study(path: Path, document: Document, view: ViewState) -> None:
    """Safe on any thread while runs go on."""
    source, arrays = document.table.source, study_file.Arrays()
    draws = {draw.key: draw for run in document.runs if (draw := run.dataset.draw)}
    saved = SavedStudy(
        SavedData(source.name, None if source.content else str(source.path), document.checksum),
        vars(document.table.options),
        document.selection.stored(),
        document.settings.stored(),
        tuple(_saved_run(run, arrays) for run in document.runs),
        tuple(SavedDraw(*key, arrays.add(np.packbits(d.held))) for key, d in draws.items()),
        view.stored(),
        spec={key: part for key, part in vars(document.table.spec).items() if key != "options"},
        title=document.handout.title,
        instructions=document.handout.instructions,
        earlier=vars(document.earlier) if document.earlier else None,
        changes=_saved_changes(document.table),
    )
    study_file.write_study(path, Contents(saved, source.content, arrays), source.path)


def _saved_run(run: Run, arrays: study_file.Arrays) -> SavedRun:
    record = run.descent.record()
    return SavedRun(
        run.dataset.selection.stored(),
        run.settings.stored(),
        run.plan.resolved().stored(),
        record.epoch,
        (record.outcome or Outcome.STOPPED).value,
        float(run.history.curve(record.epoch).costs[-1]),
        run.number,
        run.name,
        run.hidden,
        {name: arrays.add(array) for name, array in record.arrays().items()},
        _saved_changes(run.dataset.table),
    )


def _saved_changes(table: Table) -> SavedChanges:
    changes = changes_of(table)
    cells = ((line, *cell) for line, row in changes.cells.items() for cell in row.items())
    return SavedChanges((*changes.names.items(),), (*sorted(cells),), (*sorted(changes.deleted),))


def _changed(table: Table, saved: SavedChanges) -> Table:
    cells: dict[int, dict[int, float]] = {}
    for line, column, value in saved.cells:
        cells.setdefault(line, {})[column] = value
    return changed(table, Changes(dict(saved.names), cells, frozenset(saved.deleted)))


def open_study(
    path: Path, view: ViewState, progress: Progress, found: Path | None = None
) -> Opened:
    """`found` is where data that has moved now lies."""
    import msgspec

    from explorer.tables.rereading import read_as_saved

    contents = study_file.read_study(path)
    saved = contents.study
    source = Source(saved.data.name, None, contents.data)
    if saved.data.path is not None:
        source = Source.of_file(study_file.locate(saved.data, path, found, stage(progress, 0, 0.1)))
    with STUDY_FORMAT.checking(path.name):
        reading: ReadSpec | ReadOptions = msgspec.convert(saved.reading, ReadOptions)
        if saved.spec is not None:
            reading = msgspec.convert(saved.spec | {"options": saved.reading}, ReadSpec)
        selection = Selection.from_stored(saved.selection)
        settings = Settings.from_stored(saved.settings)
        handout = Handout(saved.title, saved.instructions)
        earlier = msgspec.convert(saved.earlier, Earlier) if saved.earlier else None
        selections = [Selection.from_stored(kept.selection) for kept in saved.runs]
        draws = [_draw(kept, contents.arrays) for kept in saved.draws]
    read = read_as_saved(source, reading, stage(progress, 0.1, 0.5))
    with STUDY_FORMAT.checking(path.name):
        every = {saved.changes, *(kept.changes for kept in saved.runs)}
        tables = {changes: _changed(read, changes) for changes in every}
    table = tables[saved.changes]
    if not {*selection.columns} <= {*table.names}:
        raise STUDY_FORMAT.damaged(path.name, say("it names columns that its data lacks"))

    datasets: dict[object, Dataset] = {}
    runs = []
    for index, (kept, chosen) in enumerate(zip(saved.runs, selections, strict=True)):
        report = stage(progress, *(0.5 + 0.5 * n / len(selections) for n in (index, index + 1)))
        if (key := (kept.changes, chosen)) not in datasets:
            datasets[key] = prepare_fully(
                tables[kept.changes], chosen, stage(report, 0, 0.5), draws
            )
        with STUDY_FORMAT.checking(path.name):
            runs.append(_run(datasets[key], kept, contents.arrays, stage(report, 0.5, 1)))
    doubts = tuple(
        say("{run} no longer ends at its saved J of {cost}.", run=run.title, cost=kept.cost)
        for run, kept in zip(runs, saved.runs, strict=True)
        if not _ends_at(run, kept.cost)
    )
    document = Document(
        table, selection, settings, tuple(runs), saved.data.sha256, handout, earlier
    )
    return Opened(document, view.restored(saved.view), doubts)


def _draw(saved: SavedDraw, arrays: study_file.Arrays) -> Draw:
    bits = arrays.get(saved.bits).astype(np.uint8)
    held = np.unpackbits(bits)[: saved.rows].astype(bool)
    if (len(held), int(held.sum())) != (saved.rows, saved.held):
        raise ValueError("draws")
    return Draw(held, saved.seed)


def _run(dataset: Dataset, saved: SavedRun, arrays: study_file.Arrays, progress: Progress) -> Run:
    replay = Run(dataset, Settings.from_stored(saved.resolved))
    descent = replay.descent
    if saved.history is None:  # version 1 kept none, so the run is played again
        descent.extend(saved.epochs)
        descent.finish(progress)
    else:
        kept = {name: arrays.get(array) for name, array in saved.history.items()}
        descent = descent.restored(replay.plan, replay.holdout_cost, Record.from_arrays(kept))
    descent.stop()
    descent.outcome = Outcome(saved.outcome)
    settings = Settings.from_stored(saved.settings)
    return Run(dataset, settings, saved.number, saved.name, saved.hidden, descent)


def _ends_at(run: Run, cost: float) -> bool:
    """Whether the run's last θ, on the rows as they are read now, has the J that was saved."""
    now = run.bowl.cost(run.end().theta)
    return math.isclose(now, cost, rel_tol=1e-6, abs_tol=1e-12 * run.plan.start.cost)
