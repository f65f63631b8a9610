"""Table + selection → the rows to train on, compressed, with their exact answer."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import Message, UserError, say
from explorer.model.bowl import Bowl
from explorer.model.compress import Compressed, compress
from explorer.model.least_squares import LeastSquares, solve
from explorer.model.scaling import SCALINGS
from explorer.progress import Progress, stage, unwatched
from explorer.study.data import notes
from explorer.study.data.holdout import Draw, draw_rows, last_rows
from explorer.study.data.selection import Selection, check
from explorer.study.data.terms import MAX_TERMS, Design, Term, TermRows
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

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
    _bowls: dict[str, Bowl] = field(default_factory=dict, repr=False)

    @property
    def rows_dropped(self) -> int:
        return self.table.row_count - self.train.count - (self.holdout.count if self.holdout else 0)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.design.terms

    @property
    def features(self) -> tuple[str, ...]:
        """Those that gave a term; a text column with one value gives none."""
        return self.design.columns

    def bowl(self, scaling: str) -> Bowl:
        if scaling not in self._bowls:
            self._bowls[scaling] = Bowl(self.train.compressed, self.exact, scaling)
        return self._bowls[scaling]


def prepare(
    table: Table, selection: Selection, progress: Progress = unwatched, draws: Sequence[Draw] = ()
) -> Dataset:
    """A hold-out is taken from `draws`, where one of them fits."""
    check(table, selection)
    target = table.column(selection.target)
    features = [table.column(name) for name in selection.features]
    used = [*features, target]
    left_out = np.zeros(table.row_count, dtype=bool)
    for column in used:
        progress(0.0)
        if column.missing:
            left_out |= np.isnan(column.values)
    told = notes.about_reading(table, used, left_out)

    training, held, draw = _split(left_out, selection, used, draws)
    progress(0.0)
    among = slice(None) if training is None else training
    design = Design.learn(features, selection.degree, among)
    _check_terms(design.terms)
    if held is not None:
        unseen = _has_unseen_level(features, design, held, among)
        told += notes.about_unseen(table, held[unseen])
        left_out[held[unseen]] = True
        held = held[~unseen]

    share = 1 - selection.holdout
    train = _part(TermRows(features, design, target, training), stage(progress, 0, share))
    holdout = None
    if held is not None and len(held):
        holdout = _part(TermRows(features, design, target, held), stage(progress, share, 1))
    exact = solve(train.compressed, train.rows)
    told += notes.about_fit(selection, design, train.compressed, exact)
    key = (target.name, train.count, 0 if training is None else zlib.crc32(training.data))
    return Dataset(
        table, selection, design, train, holdout, exact, left_out, tuple(told), key, draw
    )


def prepare_fully(
    table: Table, selection: Selection, progress: Progress, draws: Sequence[Draw] = ()
) -> Dataset:
    """With every scaling worked out too, so that switching between them is instant."""
    import scipy.special  # noqa: F401  (views need it, and loading it there would drop frames)

    dataset = prepare(table, selection, progress, draws)
    for scaling in SCALINGS:
        progress(1.0)
        try:
            dataset.bowl(scaling)
        except UserError:  # refused again, with its reason, if the user chooses it
            continue
    return dataset


def _split(
    left_out: Flags, selection: Selection, used: list[Column], draws: Sequence[Draw]
) -> tuple[Ints | None, Ints | None, Draw | None]:
    """The training rows, with None for all of the table, and the held-out rows."""
    count = len(left_out) - int(np.count_nonzero(left_out))
    if count < 2:
        raise UserError(notes.too_few_rows(count, used))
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


def _check_terms(terms: tuple[Term, ...]) -> None:
    if not terms:
        raise UserError(say("Each chosen feature has only one value. Choose one that varies."))
    if len(terms) > MAX_TERMS:
        raise UserError(
            say(
                "These features make {terms} terms, and the limit is {limit}. Choose fewer, or "
                "lower the degree.",
                terms=len(terms),
                limit=MAX_TERMS,
            )
        )


def _has_unseen_level(
    features: list[Column], design: Design, held: Ints, training: Ints | slice
) -> Flags:
    unseen = np.zeros(len(held), dtype=bool)
    for column in features:
        if column.kind is Kind.TEXT:
            known = [column.levels.index(level) for level in design.levels.get(column.name, ())]
            unseen |= ~np.isin(column.values[held], known or column.values[training][:1])
    return unseen


def _part(rows: TermRows, progress: Progress) -> Part:
    compressed = compress(rows, progress)
    size = int(np.clip(_SAMPLE_CELLS // len(compressed.centre), *_SAMPLE_ROWS))
    drawn = np.random.default_rng(0).choice(len(rows), min(size, len(rows)), replace=False)
    return Part(rows, compressed, rows.in_table(drawn), *rows.take(drawn))
