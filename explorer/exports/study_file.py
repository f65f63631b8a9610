"""The .descent file: a zip of study.json and, where it is small enough, the data."""

import math
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from explorer.exports.atomic import keep_input, replacing
from explorer.exports.versioned import DocumentFormat
from explorer.messages import UserError, file_error, say
from explorer.model.descent import Outcome
from explorer.model.settings import MAX_EPOCHS, Settings
from explorer.progress import Progress, stage
from explorer.study.data.dataset import Dataset
from explorer.study.data.selection import Selection
from explorer.study.run import Run
from explorer.study.study import Study, checksum, prepare_fully
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

STUDY_SUFFIX = ".descent"
STUDY_FORMAT = DocumentFormat("descent-explorer-study", 1, say("a Descent Explorer study"))
MAX_MEMBER_BYTES = 200_000_000
_INDEX, _DATA = "study.json", "data"


class DataNotFound(UserError):
    """The file that a study refers to has moved or changed. The user may know where it is."""


@dataclass(frozen=True)
class SavedData:
    name: str
    path: str | None  # None where the study holds the data
    sha256: str


@dataclass(frozen=True)
class SavedRun:
    selection: Selection
    settings: Settings  # as asked
    resolved: Settings  # with no "auto" and the start spelled out: what is replayed
    epochs: Annotated[int, Meta(ge=0, le=MAX_EPOCHS)]
    outcome: Outcome
    cost: float
    number: Annotated[int, Meta(ge=1, le=10**9)]
    name: str
    hidden: bool


@dataclass(frozen=True)
class SavedStudy:
    data: SavedData
    reading: ReadOptions
    selection: Selection
    settings: Settings
    runs: tuple[SavedRun, ...]
    shown: int | None  # a run's number


def snapshot(study: Study) -> SavedStudy:
    """Quick, and safe to hand to another thread while runs go on."""
    source = study.table.source
    path = str(source.path) if source.content is None else None
    return SavedStudy(
        SavedData(source.name, path, study.checksum),
        study.table.options,
        study.selection,
        study.settings,
        tuple(map(_saved_run, study.runs)),
        study.shown.number if study.shown else None,
    )


def _saved_run(run: Run) -> SavedRun:
    outcome = run.outcome or Outcome.STOPPED
    rule, (epoch, position) = run.plan.rule, run.history.latest
    resolved = replace(
        run.settings,
        alpha=rule.alpha,
        epochs=max(1, epoch),
        start=tuple(run.plan.start.theta.tolist()),
        batch_size=rule.batch_size if "batch_size" in run.plan.method.options else None,
        momentum=rule.momentum,
        decay=rule.decay,
    )
    ending = epoch, outcome, position.cost
    return SavedRun(
        run.dataset.selection, run.settings, resolved, *ending, run.number, run.name, run.hidden
    )


def write_study(path: Path, saved: SavedStudy, source: Source) -> None:
    keep_input(path, source.path)
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, True, 1) as zip_:
        zip_.writestr(_INDEX, STUDY_FORMAT.encode(saved))
        if source.content is not None:
            zip_.writestr(_DATA, source.content)


def read_study(path: Path, progress: Progress, found: Path | None = None) -> Study:
    """Runs are replayed, which gives back every epoch. `found` is where moved data now lies."""
    from explorer.tables.reader import read_table

    saved, content = _unpack(path)
    source = Source(saved.data.name, None, content)
    if saved.data.path is not None:
        source = Source.of_file(_locate(saved.data, path, found, stage(progress, 0, 0.1)))
    table = read_table(source, saved.reading, stage(progress, 0.1, 0.5))
    selection = saved.selection
    if not {selection.target, *selection.features} <= {*table.names}:
        raise STUDY_FORMAT.damaged(path.name, say("it names columns that its data lacks"))

    datasets: dict[Selection, Dataset] = {}
    runs = []
    for index, kept in enumerate(saved.runs):
        report = stage(
            stage(progress, 0.5, 1), index / len(saved.runs), (index + 1) / len(saved.runs)
        )
        if kept.selection not in datasets:
            datasets[kept.selection] = prepare_fully(table, kept.selection, stage(report, 0, 0.5))
        runs.append(_replay(datasets[kept.selection], kept, stage(report, 0.5, 1)))
    notes = tuple(
        say("{run} no longer ends at its saved J of {cost}.", run=run.title, cost=kept.cost)
        for run, kept in zip(runs, saved.runs, strict=True)
        if not math.isclose(
            run.end().cost, kept.cost, rel_tol=1e-6, abs_tol=1e-12 * run.plan.start.cost
        )
    )
    shown = next((run for run in runs if run.number == saved.shown), None)
    return Study(table, saved.data.sha256, selection, saved.settings, tuple(runs), shown, notes)


def _unpack(path: Path) -> tuple[SavedStudy, bytes | None]:
    try:
        with zipfile.ZipFile(path) as zip_:
            if _INDEX not in zip_.namelist():
                raise STUDY_FORMAT.foreign(path.name)
            saved = STUDY_FORMAT.decode(_member(zip_, _INDEX, path), SavedStudy, path.name)
            return saved, _member(zip_, _DATA, path) if saved.data.path is None else None
    except OSError as error:
        raise file_error(path, error) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        EOFError,
        RuntimeError,
        UnicodeError,
    ) as error:
        raise UserError(
            say("{file} is damaged, or is not a Descent Explorer study.", file=path.name)
        ) from error


def _member(zip_: zipfile.ZipFile, name: str, path: Path) -> bytes:
    size = zip_.getinfo(name).file_size
    if size > MAX_MEMBER_BYTES:
        raise UserError(
            say(
                "{file} unpacks to more than {limit} MB, which no study does.",
                file=path.name,
                limit=MAX_MEMBER_BYTES // 10**6,
            )
        )
    with zip_.open(name) as member:
        return member.read(size + 1)


def _locate(data: SavedData, study: Path, found: Path | None, progress: Progress) -> Path:
    places = [found] if found else [Path(str(data.path)), study.parent / Path(data.name).name]
    present = [place for place in dict.fromkeys(places) if place.is_file()]
    for place in present:
        if checksum(place, progress) == data.sha256:
            return place
    if present:
        raise DataNotFound(say("{path} has changed since this study was saved.", path=present[0]))
    raise DataNotFound(say("This study's data is no longer at {path}.", path=places[0]))


def _replay(dataset: Dataset, saved: SavedRun, progress: Progress) -> Run:
    run = Run(dataset, saved.resolved, saved.number, saved.name, saved.hidden)
    run.descent.extend(saved.epochs)
    run.descent.finish(progress)
    run.settings, run.descent.outcome = saved.settings, saved.outcome
    return run
