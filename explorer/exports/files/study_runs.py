"""Runs, hold-outs and changes by hand, as a study file holds them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Flags
from explorer.exports.files.study_versions import Arrays, SavedChanges, SavedDraw, SavedRun
from explorer.model.descent import Descent
from explorer.model.plan import Plan
from explorer.model.record import Outcome, Record
from explorer.model.settings import Settings
from explorer.progress import Progress, stage
from explorer.study.data.changes import Changes, changed, changes_of
from explorer.study.data.dataset import Dataset, prepare_fully
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import renamed
from explorer.study.data.split import Draw
from explorer.study.run import Moment, Run
from explorer.tables.table import Table

# Gathering a record is slow, and each autosave needs that of every run.
_records: WeakKeyDictionary[Descent, tuple[Record, float]] = WeakKeyDictionary()


def saved_run(run: Run, draws: Sequence[Draw], arrays: Arrays) -> SavedRun:
    record, cost = _records.get(run.descent, (None, 0.0))
    if record is None or (record.epoch, record.outcome) != (run.history.epoch, run.outcome):
        record = run.descent.record()
        cost = float(np.nan_to_num(run.bowl.cost(Moment(run, record.epoch).theta)))
        _records[run.descent] = record, cost
    return SavedRun(
        run.dataset.selection.stored(),
        run.settings.stored(),
        run.plan.resolved().stored(),
        record.epoch,
        (record.outcome or Outcome.STOPPED).value,
        cost,
        run.number,
        run.name,
        run.hidden,
        {name: arrays.add(array) for name, array in record.arrays().items()},
        saved_changes(run.dataset.table),
        next(map(draws.index, run.dataset.draws), None),
    )


def saved_draw(draw: Draw, arrays: Arrays) -> SavedDraw:
    return SavedDraw(len(draw.held), arrays.add(np.packbits(draw.held)))


def bits_of(saved: SavedDraw, arrays: Arrays) -> Flags:
    held = np.unpackbits(arrays.take(saved.bits).astype(np.uint8))[: saved.rows].astype(bool)
    if len(held) != saved.rows:
        raise ValueError("draws")
    return held


def saved_changes(table: Table) -> SavedChanges:
    changes = changes_of(table)
    cells = ((line, *cell) for line, row in changes.cells.items() for cell in row.items())
    parts = changes.names.items(), sorted(cells), sorted(changes.deleted), changes.formulas.items()
    return SavedChanges(*map(tuple, parts))  # type: ignore[arg-type]


def _changed(table: Table, saved: SavedChanges) -> Table:
    cells: dict[int, dict[int, float]] = {}
    for line, column, value in saved.cells:
        cells.setdefault(line, {})[column] = value
    names, formulas = dict(saved.names), dict(saved.formulas)
    return changed(table, Changes(names, cells, frozenset(saved.deleted), formulas))


@dataclass(frozen=True)
class StoredRun:
    """A saved run with its parts checked, before it meets a table."""

    saved: SavedRun
    selection: Selection
    settings: Settings
    resolved: Settings
    outcome: Outcome
    record: Record | None

    @staticmethod
    def of(saved: SavedRun, arrays: Arrays) -> "StoredRun":
        history = {name: arrays.take(array) for name, array in (saved.history or {}).items()}
        return StoredRun(
            saved,
            Selection.from_stored(saved.selection),
            Settings.from_stored(saved.settings),
            Settings.from_stored(saved.resolved),
            Outcome(saved.outcome),
            None if saved.history is None else Record.from_arrays(history),
        )

    def restored(self, dataset: Dataset, progress: Progress) -> Run:
        """Put the run on these rows. Raises ValueError where they have other terms."""
        replay = Run(dataset, replace(self.resolved, folds=None))  # λ is chosen already
        if self.settings.automatic and (self.resolved.momentum or not replay.plan.alpha_limit):
            replay.plan.too_slow = Plan(replay.bowl, self.settings)
        descent = replay.descent
        if self.record is None:  # version 1 kept none, so the run is played again
            descent.extend(self.saved.epochs)
            descent.finish(progress)
        else:
            descent = Descent.restored(replay.plan, replay.holdout_cost, self.record)
        descent.stop()
        descent.outcome = self.outcome
        saved = self.saved
        return Run(dataset, self.settings, saved.number, saved.name, saved.hidden, descent)

    def retrained(self, dataset: Dataset, progress: Progress) -> Run:
        """Train the run again on these rows, as it was asked for."""
        settings = self.settings
        if not isinstance(settings.start, str) and len(settings.start) != len(dataset.terms) + 1:
            settings = settings.rescaled(settings.scaling)
        if self.outcome is Outcome.STOPPED:
            settings = replace(settings, epochs=max(1, self.saved.epochs))
        run = Run(dataset, settings, self.saved.number, self.saved.name, self.saved.hidden)
        run.descent.finish(progress)
        return run

    def is_met_by(self, run: Run | None) -> bool:
        """Tell whether the run's last θ, on its rows as they are now, has the saved J."""
        return run is not None and math.isclose(
            run.bowl.cost(run.end().theta),
            self.saved.cost,
            rel_tol=1e-6,
            abs_tol=1e-12 * run.plan.start.cost,
        )


Draws = Callable[[StoredRun, Table], list[Draw]]
Revival = Callable[[StoredRun, Dataset, Progress], Run]


class Restoration:
    """One reading of a study's table, with the changed tables and datasets that its runs share."""

    def __init__(self, table: Table, stored: Sequence[StoredRun], draws: Draws) -> None:
        self.as_read, self.stored, self.draws = table, stored, draws
        self.table = cache(partial(_changed, table))
        self._datasets: dict[object, Dataset] = {}

    def selection(self, saved: Selection, changes: SavedChanges) -> Selection:
        """Follow the columns that had no names when it was saved, if their header is found now."""
        names = self.table(changes).names
        unnamed = {f"column {at}": name for at, name in enumerate(names, 1)}
        return renamed(saved, {old: unnamed[old] for old in unnamed.keys() - names})

    def runs(
        self, progress: Progress, revive: Revival = StoredRun.restored
    ) -> Iterator[Run | None]:
        """Yield each run, or None for one that this table cannot take."""
        for index, each in enumerate(self.stored):
            report = stage(progress, index / len(self.stored), (index + 1) / len(self.stored))
            try:
                key = each.saved.changes, each.selection, each.saved.draw
                if key not in self._datasets:
                    table, chosen = self.table(key[0]), self.selection(each.selection, key[0])
                    draws = self.draws(replace(each, selection=chosen), table)
                    self._datasets[key] = prepare_fully(table, chosen, stage(report, 0, 0.5), draws)
                yield revive(each, self._datasets[key], stage(report, 0.5, 1))
            except ValueError:
                yield None
