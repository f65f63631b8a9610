"""A study: one table, the current choices, and the runs made on it."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.messages import Message, UserError, file_error
from explorer.model.scaling import SCALINGS
from explorer.model.settings import Settings
from explorer.progress import Progress, stage
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.selection import Selection, check, choose
from explorer.study.run import Run
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Table

_HASH_BYTES = 1 << 22


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    checksum: str  # of a file too large to hold, taken when it was read; else empty
    selection: Selection
    settings: Settings
    runs: tuple[Run, ...] = ()
    shown: Run | None = None
    notes: tuple[Message, ...] = ()


def open_study(source: Source, options: ReadOptions, progress: Progress) -> Study:
    from explorer.tables.reader import read_table

    large = source.path if source.content is None else None
    table = read_table(source, options, stage(progress, 0, 0.9 if large else 1))
    digest = checksum(large, stage(progress, 0.9, 1)) if large else ""
    return Study(table, digest, choose(table), Settings())


def checksum(path: Path, progress: Progress) -> str:
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            while block := file.read(_HASH_BYTES):
                digest.update(block)
                progress(file.tell() / max(size, file.tell()))
    except OSError as error:
        raise file_error(path, error) from error
    return digest.hexdigest()


def prepare_fully(table: Table, selection: Selection, progress: Progress) -> Dataset:
    """With every scaling worked out too, so that switching between them is instant."""
    import scipy.special  # noqa: F401  (views need it, and loading it there would drop frames)

    dataset = prepare(table, selection, progress)
    for scaling in SCALINGS:
        progress(1.0)
        try:
            dataset.bowl(scaling)
        except UserError:  # refused again, with its reason, if the user chooses it
            continue
    return dataset


def reread(study: Study, options: ReadOptions, progress: Progress) -> Study:
    """The same file under other options. The choices stay where they still fit; the runs go."""
    fresh = open_study(study.table.source, options, progress)
    try:
        check(fresh.table, study.selection)
    except UserError:
        return fresh
    if not {study.selection.target, *study.selection.features} <= {*fresh.table.names}:
        return fresh
    settings = study.settings.rescaled(study.settings.scaling)
    return replace(fresh, selection=study.selection, settings=settings)
