"""Table + selection → the rows to train on, those that are held out, and samples to plot."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import Message, UserError, say
from explorer.model.linalg.compress import Compressed, block_threads, compress
from explorer.model.linalg.leverage import left_out_errors, leverage
from explorer.model.problem import Problem
from explorer.model.rows import blocks
from explorer.model.scaling import SCALINGS
from explorer.progress import Progress, stage, unwatched
from explorer.study.data import notes
from explorer.study.data.changes import changes_of, new_columns
from explorer.study.data.encoding import Encoding
from explorer.study.data.formulas.parser import lineage
from explorer.study.data.selection import Selection, check
from explorer.study.data.split import Draw, RowDependence, hold_out
from explorer.study.data.target import Coding, coding, response
from explorer.study.data.terms.categories import OTHER
from explorer.study.data.terms.design import Design, TermRows
from explorer.study.data.terms.kinds import Power, Term
from explorer.study.data.usable import Usable, usable_rows
from explorer.tables.table import Table

MOST_POINTS = 2_000  # a moving scatter of more costs too much a frame
_EACH_END, _MOST_AT_ENDS, _MOST_MISFITS = 5, 200, 20
_LEVERAGE_WORK = 2e9  # rows × terms²
_SAMPLE_ROWS = MOST_POINTS, 20_000
_SAMPLE_CELLS = 400_000


class RowSample(NamedTuple):
    rows: Ints  # of the table
    X: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Part:
    """The training rows, or the held-out ones."""

    rows: TermRows
    compressed: Compressed
    # For views that must keep up with a moving θ: every row, or a random draw, in random order.
    sample: RowSample

    @staticmethod
    def of(rows: TermRows, progress: Progress) -> "Part":
        compressed = compress(rows, progress)
        size = int(np.clip(_SAMPLE_CELLS // len(compressed.centre), *_SAMPLE_ROWS))
        drawn = np.random.default_rng(0).choice(len(rows), min(size, len(rows)), replace=False)
        return Part(rows, compressed, RowSample(rows.in_table(drawn), *rows.take(drawn)))

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def about_means(self) -> Compressed:
        """The compressed rows about their means, whatever point the fit passes through."""
        data = self.compressed
        return replace(data, through_origin=False) if data.through_origin else data

    @property
    def sampled(self) -> bool:
        return len(self.sample.y) < self.count

    def plotted(self, count: int, problem: Problem) -> RowSample:
        """So many rows of the sample, then the extreme and influential ones that it missed."""
        if self.count <= count:
            return self.sample
        rows, drawn, design = self.rows, self.sample.rows[:count], self.rows.design
        numbers = (rows.values[name] for name in design.columns if name not in design.levels)
        ends = extremes([rows.y, *numbers], drawn, rows.index)
        missed = np.append(ends, rows.in_table(_misfits(rows, problem)))
        shown = np.append(drawn, np.setdiff1d(missed, drawn))
        return RowSample(shown, *rows.of(shown).take(slice(None)))


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table under a selection: its terms, its training rows and any held-out ones."""

    table: Table
    selection: Selection
    train: Part
    problem: Problem  # of the training rows
    holdout: Part | None
    supported: Part | None  # the held-out rows whose terms lie in the span of the training rows
    left_out: Flags  # by row of the table
    notes: tuple[Message, ...]  # doubts about the reading, columns, rows and fit; then asides
    rows_key: tuple[object, ...]  # equal where two datasets' J can be compared
    draws: tuple[Draw, ...]  # the one that its hold-out came from, if any
    usable: Usable
    excluded: Ints  # the rows that were excluded by choice, and that a plot can place

    @property
    def design(self) -> Design:
        return self.train.rows.design

    @property
    def values(self) -> Mapping[str, Floats]:
        """Each input by row of the table, as `design.matrix` takes it."""
        return self.train.rows.values

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.train, self.holdout) if self.holdout else (self.train,)

    @property
    def rows_dropped(self) -> int:
        return self.table.data_count - sum(part.count for part in self.parts)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.design.terms

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The columns that gave a term; a text column with one value gives none."""
        return (*dict.fromkeys(each.column for term in self.terms for each in term.inputs),)

    @property
    def response(self) -> str:
        """What h stands for."""
        name, transform = self.design.response(self.selection.target), self.design.transform
        return transform.of(name) if transform else name

    @property
    def fitted_name(self) -> str:
        return self.design.fitted_name(self.selection.target)

    @cached_property
    def typical(self) -> int:
        """A training row near the middle of them all, and of no pooled category if it can be."""
        (rows, X, _y), data = self.train.sample, self.train.compressed
        offsets = (X - data.mean[:-1]) / np.where(data.varies, data.deviation, np.inf)[:-1]
        levels = self.design.levels.items()
        pooled = (self.values[n][rows] == own.index(OTHER) for n, own in levels if OTHER in own)
        return int(rows[np.lexsort([np.abs(offsets).sum(axis=1), *pooled])[0]])

    @cached_property
    def plotted(self) -> tuple[RowSample, ...]:
        """The rows of each part that a plot draws."""
        total = sum(part.count for part in self.parts)
        return tuple(
            p.plotted(max(100, MOST_POINTS * p.count // total), self.problem) for p in self.parts
        )


def prepare(
    table: Table, selection: Selection, progress: Progress = unwatched, draws: Sequence[Draw] = ()
) -> Dataset:
    """Build the dataset. A hold-out is taken from `draws`, where one of them fits."""
    check(table, selection)
    usable = usable_rows(table, selection, progress)
    target = coding(table, selection)
    left_out = usable.left_out.copy()
    told = [*notes.about_reading(table, selection), *usable.notes]
    training = np.flatnonzero(~left_out) if selection.holdout or left_out.any() else None
    held, draw = np.empty(0, np.int64), None
    if selection.holdout and training is not None:
        flags, draw = hold_out(table, selection, training, draws)
        training, held = training[~flags], training[flags]
    progress(0.0)

    share = 1 - selection.holdout
    train, problem, unseen = _fit(table, selection, target, training, stage(progress, 0, share))
    if len(unknown := held[unseen[held]]):
        told.append(notes.about_unseen(notes.lines_of(table, unknown), selection.fill))
    if not selection.fill:
        left_out[unknown] = True
        held = held[~unseen[held]]
    holdout = supported = None
    if len(held):
        holdout = supported = Part.of(train.rows.of(held), stage(progress, share, 1))
        if problem.fit.ties.values.size:
            X = (holdout.rows.take(which)[0] for which in blocks(len(held), stage(progress, 1, 1)))
            if not (fits := np.concatenate([*map(problem.fit.supports, X)])).all():
                told.append(notes.about_unsupported(notes.lines_of(table, held[~fits])))
                supported = Part.of(train.rows.of(held[fits]), unwatched) if fits.any() else None
    elif selection.holdout and not len(unknown):
        told.append(
            say("None of these rows is in the hold-out. Make it larger, or change the seed.")
        )

    told += notes.about_fills(table, train.rows.design, ~left_out)
    told += notes.about_fit(selection, train.rows.design, train.compressed, problem.fit)
    rows = zlib.crc32(b"" if training is None else training.data, changes_of(table).rows_checksum)
    measured = lineage(new_columns(table), (selection.target, *selection.multipliers))
    rows = zlib.crc32(repr([*map(changes_of(table).formulas.get, measured)]).encode(), rows)
    return Dataset(
        table=table,
        selection=selection,
        train=train,
        problem=problem,
        holdout=holdout,
        supported=supported,
        left_out=left_out,
        notes=tuple(sorted(told, key=lambda note: isinstance(note, notes.Aside))),
        rows_key=(selection.target_name, target, selection.multipliers, train.count, rows),
        draws=(draw,) if draw else (),
        usable=usable,
        excluded=np.flatnonzero(usable.excluded & (selection.fill | ~unseen)),
    )


def _fit(
    table: Table, selection: Selection, target: Coding, training: Ints | None, progress: Progress
) -> tuple[Part, Problem, Flags]:
    """The training rows and their problem; and the rows with a category that those lack."""
    among = slice(None) if training is None else training
    dependence = RowDependence(table, selection, among)
    y, w = response(table, selection, target, among)

    def fitted(recentred: Collection[str], progress: Progress) -> tuple[Part, Problem, Flags]:
        encoding = Encoding(table, selection, among, recentred)
        design = replace(encoding.design, **target._asdict())
        train = Part.of(TermRows(design, encoding.values, y, w, training), progress)
        if design.through_origin and not train.compressed.varies[:-1].any():
            raise UserError(
                say("Every feature is 0, so a fit through the origin has nothing to fit.")
            )
        report = stage(progress, 1, 1)
        problem = Problem(train.rows, train.compressed, target.loss, dependence, None, report)
        return train, problem, encoding.unseen

    train, problem, _unseen = first = fitted((), progress)
    # Powers that rounding has made alike may still differ about the middle of their values.
    terms = zip(train.rows.design.terms, problem.fit.collinear, strict=True)
    if lost := {term.inputs[0].column for term, alike in terms if alike and type(term) is Power}:
        again = fitted(lost, stage(progress, 1, 1))
        if again[1].fit.rank > problem.fit.rank:
            return again
    return first


def prepare_fully(
    table: Table, selection: Selection, progress: Progress, draws: Sequence[Draw] = ()
) -> Dataset:
    """Prepare what views need too, which would drop frames if it were left to them."""
    import scipy.special  # noqa: F401

    dataset = prepare(table, selection, progress, draws)
    _kept = dataset.problem.fit.spread, dataset.plotted
    for scaling in SCALINGS:
        progress(1.0)
        try:
            dataset.problem.bowl(scaling)
        except UserError:  # refused again, with its reason, if the user chooses it
            continue
    return dataset


def extremes(columns: Iterable[Floats], drawn: Ints, among: Ints | None = None) -> Ints:
    """The rows at the ends of each column, beyond those drawn. The farthest out come first."""
    found, reaches = [np.empty(0, np.int64)], [np.empty(0)]
    for values in columns:
        own = values if among is None else values[among]
        low, high = (edge.reduce(values[drawn]) for edge in (np.fmin, np.fmax))
        beyond = np.flatnonzero((own < low) | (own > high))
        beyond = beyond[np.argsort(own[beyond])]
        ends = np.union1d(beyond[:_EACH_END], beyond[-_EACH_END:])
        found.append(ends if among is None else among[ends])
        with np.errstate(all="ignore"):
            reaches.append(np.maximum(low - own[ends], own[ends] - high) / (high - low))
    return np.concatenate(found)[np.argsort(-np.concatenate(reaches))[:_MOST_AT_ENDS]]


@np.errstate(all="ignore")
def _misfits(rows: TermRows, problem: Problem) -> Ints:
    """The rows with the largest errors, and with the largest Cook's distances."""
    fit, affordable = problem.fit, len(rows) * problem.fit.rank**2 <= _LEVERAGE_WORK
    sizes = np.zeros((2, len(rows)), dtype=np.float32)
    with block_threads(len(fit.coefficients)):
        for which in blocks(len(rows)):
            (X, y), w = rows.take(which), rows.weights(which)
            e = problem.loss.residuals(y, X @ fit.coefficients + fit.intercept) / (fit.rmse or 1.0)
            sizes[0, which] = e = np.abs(fit.weighed(e, w))
            if affordable:
                h = leverage(fit.whitened(X, w))
                sizes[1, which] = left_out_errors(e, h) * np.sqrt(h)
    return np.argpartition(sizes[: 1 + affordable], -_MOST_MISFITS)[:, -_MOST_MISFITS:].ravel()
