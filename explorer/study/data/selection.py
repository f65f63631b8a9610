"""The choices that decide which rows and columns a model sees."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from explorer.declared import (
    AUTO,
    ByColumn,
    Declared,
    Groups,
    Number,
    OneOf,
    Several,
    Switch,
    Text,
    setting,
)
from explorer.messages import Message, UserError, joined, say
from explorer.model.losses import LOSSES
from explorer.study.data.filters import COMPARISONS, Test
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.design import MAX_TERMS
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.tables.note import Note, noted
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

MAX_DEGREE = 10
MAX_LEVELS = MAX_TERMS + 1
_MAX_MIXED = 100  # more, in a column of numbers with stray text, are no categories
SPLITS = {AUTO: say("auto"), "random": say("at random"), "last": say("the last")}
COLUMN_SHAPING = "transform", "power", "categories", "baseline", "interact", "pool"
_OTHER_SHAPING = "calendar", "where", "exclude_lines", "fill", "weights", "group", "exposure"
_DEGREE = Number("K", 1, MAX_DEGREE, whole=True, step=1)
_COLUMN = Text("COL")


@dataclass(frozen=True)
class Selection(Declared):
    target: str
    features: tuple[str, ...]
    holdout: float = setting(
        0.0,
        Number("FRACTION", 0, math.nextafter(1, 0), step=0.05),
        say("Hold-out"),
        say("Keep this share of the rows out of training, to test the model on new ones."),
        refusal=say("The hold-out must be a fraction from 0 to below 1, such as 0.2."),
    )
    split: str = setting(
        AUTO,
        OneOf(SPLITS),
        say("Held rows"),
        say(
            "Which rows test the model, in the hold-out and the folds. Auto takes the last by "
            "date if a date is a feature, and random ones otherwise."
        ),
        refusal=say("The split must be one of: {names}.", names=(*SPLITS,)),
    )
    degree: int = setting(
        1,
        _DEGREE,
        say("Degree"),
        say("Add the powers of each numeric feature, to fit a curve."),
        refusal=say("The degree must be from 1 to {limit}.", limit=MAX_DEGREE),
    )
    seed: int = 0  # follows the settings' seed
    transform: tuple[tuple[str, str], ...] = setting(
        (),
        ByColumn("COL=log|sqrt|inverse", OneOf({k: t.title for k, t in TRANSFORMS.items()})),
        say("Transform"),
        say("Replace the target or a feature by its natural log, square root or inverse."),
        refusal=say("A transform must be one of: {names}.", names=(*TRANSFORMS,)),
    )
    power: tuple[tuple[str, int], ...] = setting(
        (),
        ByColumn("COL=K", _DEGREE),
        say("Powers"),
        say("Add the powers of that column up to K, whatever the degree."),
        refusal=say("The highest power must be from 1 to {limit}.", limit=MAX_DEGREE),
    )
    interact: tuple[tuple[str, str], ...] = setting(
        (),
        Groups((_COLUMN, _COLUMN), ("COL", "COL")),
        say("Interaction"),
        say("Add the product of two features, so that the effect of each depends on the other."),
        refusal=say("An interaction needs two columns."),
    )
    calendar: tuple[tuple[str, str], ...] = setting(
        (),
        ByColumn("COL=month|weekday|hour", OneOf({k: p.title for k, p in DATE_PARTS.items()})),
        say("Calendar"),
        say("Add that part of a date as a category."),
        refusal=say("The part of a date must be one of: {names}.", names=(*DATE_PARTS,)),
    )
    baseline: tuple[tuple[str, str], ...] = setting(
        (),
        ByColumn("COL=LEVEL", Text("LEVEL")),
        say("Baseline"),
        say("The category that the others are compared with."),
    )
    categories: tuple[str, ...] = setting(
        (),
        Several(_COLUMN),
        say("Treat as categories"),
        say("Take these numbers as codes: each value gets a θ of its own."),
    )
    pool: tuple[tuple[str, int], ...] = setting(
        (),
        ByColumn("COL=N", Number("N", 1, 10**9, whole=True)),
        say("Pool rare categories"),
        say("Those with fewer than N training rows become one, which also takes unseen ones."),
        refusal=say("Pooling needs a number of rows, 1 or more."),
    )
    where: tuple[Test, ...] = setting(
        (),
        Groups(
            (_COLUMN, OneOf(dict.fromkeys(COMPARISONS, say("Filter"))), Text("VALUE")),
            ("COL", "OP", "VALUE"),
        ),
        say("Filter"),
        say("Keep the rows that pass this test. OP is one of = != < <= > >=."),
        refusal=say("A filter is a column, one of = != < <= > >=, and a value."),
    )
    exclude_lines: tuple[int, ...] = setting(
        (),
        Several(Number("N", -(2**62), 2**62, whole=True)),
        say("Excluded lines"),
        say("Leave out these lines of the file."),
    )
    fill: bool = setting(
        False,
        Switch(),
        say("Fill gaps"),
        say("A feature's gap takes the training median. In text, a gap is a category."),
    )
    intercept: bool = setting(
        True,
        Switch(),
        say("Intercept"),
        say("Without it, the fit passes through the origin: θ₀ stays at 0."),
    )
    weights: str | None = setting(
        None,
        Text("COL", optional=True),
        say("Use as weights"),
        say("Each row counts in proportion to this column, as in weighted least squares."),
    )
    group: str | None = setting(
        None,
        Text("COL", optional=True),
        say("Keep its groups together"),
        say("Rows with the same value stay in one fold, and on one side of a hold-out."),
    )
    loss: str = setting(
        AUTO,
        OneOf({AUTO: say("auto")} | {name: loss.title for name, loss in LOSSES.items()}),
        say("Model"),
        say("Auto is logistic for a yes/no target, and linear otherwise. Poisson is for counts."),
        refusal=say("The loss must be one of: {names}.", names=(AUTO, *LOSSES)),
    )
    positive: str | None = setting(
        None,
        Text("LEVEL", optional=True),
        say("Positive level"),
        say("The target's level that counts as 1, against all the others."),
    )
    exposure: str | None = setting(
        None,
        Text("COL", optional=True),
        say("Use as exposure"),
        say("For counts: the time or the population that each was counted over."),
    )
    cross: bool = setting(
        False,
        Switch(),
        say("Cross terms"),
        say("With a degree above 1, add every product of the numeric features up to that degree."),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seed < 0:
            raise UserError(say("The seed must be a whole number, 0 or more."))
        if not self.holdout or self.split == "last":
            # Two selections of the same rows must be equal, or the rows would be prepared again.
            object.__setattr__(self, "seed", 0)
        self._keep("exclude_lines", sorted(self.exclude_lines))
        self._keep("where", self.where)
        self._keep("calendar", self.calendar)
        for key in COLUMN_SHAPING:  # it goes with its column, so any features may be chosen
            self._keep(key, [item for item in getattr(self, key) if not self.unused_in(key, item)])
        pairs = self.interact
        self._keep("interact", [p for at, p in enumerate(pairs) if p[::-1] not in pairs[:at]])

    def _keep(self, key: str, items: Sequence[Any]) -> None:
        object.__setattr__(self, key, (*dict.fromkeys(items),))

    def unused_in(self, key: str, item: Any) -> list[str]:
        """The columns that one item of shaping names, and to which it cannot apply."""
        names = (item,) if key == "categories" else item if key == "interact" else item[:1]
        used = self.inputs if key in ("baseline", "interact") else self.features
        return [n for n in names if n not in used and (key, n) != ("transform", self.target)]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The features, then the dates that give only their calendar."""
        return (*dict.fromkeys((*self.features, *(name for name, _part in self.calendar))),)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that it names."""
        others = *(test[0] for test in self.where), *self.roles
        return (*dict.fromkeys((*self.inputs, self.target, *others)),)

    @property
    def multipliers(self) -> tuple[str, ...]:
        """The columns of weights and of exposures."""
        return (*filter(None, (self.weights, self.exposure)),)

    @property
    def roles(self) -> tuple[str, ...]:
        """The columns that say how rows count, and so are no default features."""
        return *self.multipliers, *filter(None, [self.group])

    @property
    def shaped(self) -> bool:
        shaped = any(getattr(self, key) for key in (*COLUMN_SHAPING, *_OTHER_SHAPING))
        return shaped or not self.intercept

    @property
    def target_name(self) -> str:
        """What is fitted, such as log(price)."""
        transform = dict(self.transform).get(self.target)
        return TRANSFORMS[transform].of(self.target) if transform else self.target


def with_reading(error: Message, column: Column) -> Message:
    """An error about a column, with what the reader found in it and the remedy."""
    if not (column.notes and (column.mixed or column.kind is Kind.EMPTY)):
        return error
    note = column.notes[0]
    return noted(joined(error, note), note.offer if isinstance(note, Note) else None, column.name)


def objection(column: Column, pooled: bool = False) -> Message | None:
    """Why this column cannot be a feature."""
    if column.kind is Kind.EMPTY:
        return say("“{name}” has no values.", name=column.name)
    limit = _MAX_MIXED if column.mixed else MAX_LEVELS
    if len(column.levels) > limit and not pooled:
        return say(
            "“{name}” has {levels} different values, and each would need a θ of its own. "
            "It may have {limit} at most, unless the rare ones are pooled.",
            name=column.name,
            levels=len(column.levels),
            limit=limit,
        )
    return None


def coding_objection(column: Column) -> Message | None:
    """Why this column cannot be treated as categories."""
    if column.kind is Kind.DATE:
        return say("“{name}” is a date. Add its month, weekday or hour instead.", name=column.name)
    for values in (column.values[: 100 * MAX_LEVELS], column.values):  # the first few often tell
        if len(np.unique(values[~np.isnan(values)])) > MAX_LEVELS:
            return say(
                "“{name}” has over {limit} different values, too many to treat as categories.",
                name=column.name,
                limit=MAX_LEVELS,
            )
    return None


def check(table: Table, selection: Selection) -> None:
    """Raise UserError unless the table's columns suit the selection."""
    for fault in chain(_column_faults(table, selection), _shaping_faults(table, selection)):
        raise UserError(fault)


def _column_faults(table: Table, selection: Selection) -> Iterator[Message]:
    target = table.column(selection.target)
    if target.kind is not Kind.NUMBER and (target.kind is not Kind.TEXT or target.mixed):
        error = say("The target “{name}” is not a column of numbers.", name=target.name)
        yield with_reading(error, target)
    if not selection.inputs:
        error = say("No feature is chosen. Choose at least one column to predict from.")
        mixed = next((column for column in table.columns if column.mixed), None)
        yield with_reading(error, mixed) if mixed else error
    if selection.target in selection.features:
        yield say("“{name}” cannot be both the target and a feature.", name=target.name)
    for column in map(table.column, selection.multipliers):
        if column.kind is not Kind.NUMBER or column.low < 0:
            error = say(
                "Weights and exposures must be numbers, 0 or more, unlike “{name}”.",
                name=column.name,
            )
            yield with_reading(error, column)
    for name in selection.features:
        if reason := objection(table.column(name), name in dict(selection.pool)):
            yield with_reading(reason, table.column(name))


def _shaping_faults(table: Table, selection: Selection) -> Iterator[Message]:
    def kind(name: str) -> Kind:
        return Kind.TEXT if name in selection.categories else table.column(name).kind

    dated = dict(selection.calendar)
    baselines = [pair for pair in selection.baseline if pair[0] not in dated]  # a date has several
    for name in dict(selection.transform):
        if kind(name) is not Kind.NUMBER:
            yield say(
                "“{name}” is not a column of numbers, so it cannot be transformed.", name=name
            )
    for name in dict(selection.power):
        if kind(name) is Kind.TEXT:
            yield say("“{name}” holds categories, which have no powers.", name=name)
    for pairs in (selection.transform, selection.power, baselines, selection.pool):
        for name, times in Counter(name for name, _value in pairs).items():
            if times > 1:
                yield say("“{name}” is given two different values of one setting.", name=name)
    for name in dated:
        if kind(name) is not Kind.DATE:
            yield say(
                "“{name}” is not a column of dates, so it has no month, weekday or hour.", name=name
            )
    for name in dict(baselines):
        if kind(name) is not Kind.TEXT:
            yield say("“{name}” has no categories, so it has no baseline.", name=name)
    for name in dict(selection.pool):
        if kind(name) is not Kind.TEXT:
            yield say("“{name}” has no categories to pool.", name=name)
    for first, second in selection.interact:
        if first == second:
            yield say("“{name}” cannot interact with itself. Add its powers instead.", name=first)
    yield from filter(None, map(coding_objection, map(table.column, selection.categories)))
