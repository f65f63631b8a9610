"""Table + selection → the rows to train on, compressed, with their exact answer."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import Message, UserError, say
from explorer.model.linalg.compress import Compressed, compress
from explorer.model.linalg.least_squares import LeastSquares, solve
from explorer.model.optimum import Bowl
from explorer.model.problem import Problem
from explorer.model.scaling import SCALINGS
from explorer.progress import Progress, stage, unwatched
from explorer.study.data import notes
from explorer.study.data.changes import changes_of
from explorer.study.data.holdout import Draw, draw_rows, last_rows
from explorer.study.data.selection import Selection, check
from explorer.study.data.shaping import check_shaping
from explorer.study.data.terms import Design, Power, Term, TermRows
from explorer.study.data.terms_builder import Learned, learn
from explorer.study.data.usable import Usable, usable_rows
from explorer.tables.table import Table

_SAMPLE_ROWS = 2_000, 20_000
_SAMPLE_CELLS = 400_000


@dataclass(frozen=True, eq=False)
class Part:
    """The training rows, or the held-out ones."""

    rows: TermRows
    compressed: Compressed
    # For views that must keep up with a moving θ: every row, or a random draw, in random order.
    sample_rows: Ints  # into the table
    sample_X: Floats
    sample_y: Floats

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def sampled(self) -> bool:
        return len(self.sample_y) < self.count


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    selection: Selection
    design: Design
    train: Part
    holdout: Part | None
    exact: LeastSquares
    left_out: Flags  # by row of the table
    notes: tuple[Message, ...]
    rows_key: tuple[str, int, int]  # equal where two datasets' J can be compared
    draw: Draw | None  # of a hold-out at random
    values: Mapping[str, Floats]  # by row of the table, as `design.matrix` takes them
    y: Floats  # by row of the table, on the fitted scale
    usable: Usable
    excluded: Ints  # the rows that were excluded by choice, and that a plot can place

    @property
    def rows_dropped(self) -> int:
        held = self.holdout.count if self.holdout else 0
        return self.table.data_count - self.train.count - held

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.design.terms

    @property
    def features(self) -> tuple[str, ...]:
        """Those that gave a term; a text column with one value gives none."""
        return self.design.columns

    @cached_property
    def problem(self) -> Problem:
        forward = self.selection.split == "last"
        return Problem(self.train.rows, self.train.compressed, self.exact, forward)

    def bowl(self, scaling: str) -> Bowl:
        """With no penalty."""
        return self.problem.bowl(scaling)


def prepare(
    table: Table, selection: Selection, progress: Progress = unwatched, draws: Sequence[Draw] = ()
) -> Dataset:
    """A hold-out is taken from `draws`, where one of them fits."""
    check(table, selection)
    check_shaping(table, selection)
    usable = usable_rows(table, selection, progress)
    left_out = usable.left_out.copy()
    told = [*notes.about_reading(table, selection), *usable.notes]
    told += notes.about_dates(table, selection)

    training, held, draw = _split(left_out, selection, draws)
    progress(0.0)
    share = 1 - selection.holdout
    learned, y, train, exact = _fit(table, selection, training, stage(progress, 0, share))
    design, holdout = learned.design, None
    if held is not None:
        unseen = learned.unseen[held]
        told += notes.about_unseen(table, held[unseen], selection.fill)
        if not selection.fill:
            left_out[held[unseen]] = True
            held = held[~unseen]
        if len(held):
            holdout = _part(train.rows.of(held), stage(progress, share, 1))
    told += notes.about_fills(table, design, ~left_out)
    told += notes.about_fit(selection, design, train.compressed, exact)
    rows = zlib.crc32(b"" if training is None else training.data, changes_of(table).rows_checksum)
    return Dataset(
        table=table,
        selection=selection,
        design=design,
        train=train,
        holdout=holdout,
        exact=exact,
        left_out=left_out,
        notes=notes.ranked(told),
        rows_key=(selection.target_name, train.count, rows),
        draw=draw,
        values=learned.values,
        y=y,
        usable=usable,
        excluded=np.flatnonzero(usable.excluded & (selection.fill | ~learned.unseen)),
    )


def _fit(
    table: Table, selection: Selection, training: Ints | None, progress: Progress
) -> tuple[Learned, Floats, Part, LeastSquares]:
    among = slice(None) if training is None else training
    learned = learn(table, selection, among)
    y = table.column(selection.target).values
    if transform := learned.design.transform:
        y = transform.forward(y)
    train = _part(TermRows(learned.design, learned.values, y, training), progress)
    exact = solve(train.compressed, train.rows)

    # Powers that rounding has made alike may still differ about the middle of their values.
    terms = zip(learned.design.terms, exact.collinear, strict=True)
    if lost := {term.inputs[0].column for term, alike in terms if alike and type(term) is Power}:
        again = learn(table, selection, among, lost)
        retrained = _part(TermRows(again.design, again.values, y, training), stage(progress, 1, 1))
        if (better := solve(retrained.compressed, retrained.rows)).rank > exact.rank:
            return again, y, retrained, better
    return learned, y, train, exact


def prepare_fully(
    table: Table, selection: Selection, progress: Progress, draws: Sequence[Draw] = ()
) -> Dataset:
    """With every scaling worked out too, so that switching between them is instant."""
    import scipy.special  # noqa: F401  (views need it, and loading it there would drop frames)

    dataset = prepare(table, selection, progress, draws)
    dataset.exact.spread  # noqa: B018  (kept from here on, for the same reason)
    for scaling in SCALINGS:
        progress(1.0)
        try:
            dataset.bowl(scaling)
        except UserError:  # refused again, with its reason, if the user chooses it
            continue
    return dataset


def _split(
    left_out: Flags, selection: Selection, draws: Sequence[Draw]
) -> tuple[Ints | None, Ints | None, Draw | None]:
    """The training rows, with None for all of the table, and the held-out rows."""
    count = len(left_out) - int(np.count_nonzero(left_out))
    if not selection.holdout:
        return (None if count == len(left_out) else np.flatnonzero(~left_out)), None, None
    held_count = max(1, round(count * selection.holdout))
    if count - held_count < 2:
        raise UserError(say("The hold-out leaves fewer than 2 rows to train on. Make it smaller."))
    at_random = selection.split == "random"
    draw = draw_rows(count, held_count, selection.seed, draws) if at_random else None
    held = draw.held if draw else last_rows(count, held_count)
    usable = np.flatnonzero(~left_out)
    return usable[~held], usable[held], draw


def _part(rows: TermRows, progress: Progress) -> Part:
    compressed = compress(rows, progress)
    size = int(np.clip(_SAMPLE_CELLS // len(compressed.centre), *_SAMPLE_ROWS))
    drawn = np.random.default_rng(0).choice(len(rows), min(size, len(rows)), replace=False)
    return Part(rows, compressed, rows.in_table(drawn), *rows.take(drawn))
