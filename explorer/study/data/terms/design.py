"""What was learned from the training table, to be applied unchanged to any rows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import say
from explorer.messages.course import in_course_words
from explorer.model.losses.base import EVEN_ODDS, Loss, Predicted
from explorer.model.losses.squared import SQUARED
from explorer.notation import Operator
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import Fill, recode
from explorer.study.data.terms.expression import Input
from explorer.study.data.terms.kinds import Columns, Level, Numeric, Season, Term, Transformed
from explorer.study.data.terms.transforms import LOG, TRANSFORMS, Transform
from explorer.tables.options import Kind
from explorer.tables.table import Column

MAX_TERMS = 2_500
_TEXT = attrgetter("text")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(index: int) -> str:
    return in_course_words("θ" + str(index).translate(_SUBSCRIPTS))


@dataclass(frozen=True)
class Span:
    """The range and the mean of a column over the training rows."""

    low: float
    high: float
    mean: float


@dataclass(frozen=True)
class Design:
    """The columns of X, in order, without the bias; and how the target becomes y."""

    terms: tuple[Term, ...]
    target_transform: str | None = None
    fills: Mapping[str, Fill] = field(default_factory=dict, hash=False)
    # Of the columns that X does not hold as they are.
    spans: Mapping[str, Span] = field(default_factory=dict, hash=False)
    # The one category that training had of a feature, which so gave no term.
    sole_levels: Mapping[str, str] = field(default_factory=dict, hash=False)
    loss: Loss = SQUARED
    positive: str | None = None  # the target's level that y counts as 1
    negative: str | None = None  # its other level, where it has just one
    exposure: str | None = None  # y is then a rate: the count for each unit of this column
    through_origin: bool = False

    @property
    def transform(self) -> Transform | None:
        """The target's transform."""
        return TRANSFORMS[self.target_transform] if self.target_transform else None

    def to_own_units(self, fitted: Floats) -> Floats:
        return self.transform.back(fitted) if self.transform else fitted

    @np.errstate(all="ignore")
    def prediction(self, z: Floats, values: Mapping[str, Floats] | None = None) -> Floats:
        """Xθ in the target's own units. With no `values`, the exposure is 1."""
        if self.exposure and values:
            z = z + LOG.forward(values[self.exposure])
        return self.to_own_units(self.loss.predict(z))

    def prediction_written(
        self, z: str, pattern: Callable[[Operator], str], column: Callable[[str], str]
    ) -> str:
        """`prediction`, in one notation."""
        if self.exposure:
            z += "+" + pattern(LOG.operator).format(column(self.exposure))
        undo = self.transform.undo if self.transform else None
        for operator in filter(None, (self.loss.hypothesis, undo)):
            z = pattern(operator).format(f"({z})")
        return z

    def response(self, target: str) -> str:
        """What h stands for, before any transform."""
        if self.positive is not None:
            return f"P({target}={self.positive})"
        return f"{target} / {self.exposure}" if self.exposure else target

    @property
    def class_names(self) -> tuple[str, str]:
        """The names of y = 0 and y = 1."""
        rest = say("not {level}", level=self.positive) if self.negative is None else self.negative
        return str(rest), str(self.positive)

    def fitted_name(
        self,
        target: str,
        pattern: Callable[[Operator], str] = _TEXT,
        escape: Callable[[str], str] = str,
    ) -> str:
        """What Xθ stands for, such as log(price)."""
        name = escape(self.response(target))
        transform = self.transform.operator if self.transform else None
        for operator in filter(None, (transform, self.loss.link)):
            name = pattern(operator).format(name)
        return name

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        sole = (Input(name, Kind.TEXT) for name in self.sole_levels)
        terms = *self.terms, *map(Numeric, filter(None, [self.exposure]))
        return *dict.fromkeys(each for term in terms for each in term.inputs), *sole

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that a prediction needs."""
        return (*dict.fromkeys(each.column for each in self.inputs),)

    @cached_property
    def levels(self) -> Mapping[str, tuple[str, ...]]:
        """The known categories of each column that has them, baseline first."""
        found = {name: [level] for name, level in self.sole_levels.items()}
        for term in self.terms:
            if isinstance(term, Level):
                found.setdefault(term.column, [term.baseline]).append(term.level)
        return {column: tuple(levels) for column, levels in found.items()}

    @cached_property
    def seasons(self) -> Mapping[tuple[str, str], tuple[int, ...]]:
        """The known values of each date's month, weekday or hour, baseline first."""
        found: dict[tuple[str, str], list[int]] = {}
        for term in self.terms:
            if isinstance(term, Season):
                found.setdefault((term.column, term.part), [term.baseline]).append(term.value)
        return {key: tuple(values) for key, values in found.items()}

    @cached_property
    def domains(self) -> Mapping[str, Transform]:
        """The transform of each feature that has one."""
        transformed = (term for term in self.terms if isinstance(term, Transformed))
        own = {term.base.column: TRANSFORMS[term.transform] for term in transformed}
        return own | (
            {self.exposure: LOG} if self.exposure and self.exposure not in self.places else {}
        )

    @cached_property
    def places(self) -> Mapping[str, list[int]]:
        """Where X holds each column as it is: a number's own term, or a text's levels."""
        found: dict[str, list[int]] = {}
        for place, term in enumerate(self.terms):
            if isinstance(term, Numeric | Level):
                found.setdefault(term.column, []).append(place)
        return found

    @cached_property
    def compounded(self) -> frozenset[Term]:
        """The terms that powers or products are made of, so that they cannot change alone."""
        return frozenset(part for term in self.terms for part in term.parts)

    def encode(self, name: str, column: Column, exactly: bool = False) -> tuple[Floats, Flags]:
        """New rows' values as `matrix` takes them, and the rows with a category it never saw."""
        fill = self.fills.get(name)
        if name in self.levels:
            return recode(column, self.levels[name], fill, loosely=not exactly)
        values = column.values
        if fill and fill.gap is not None and column.missing:
            values = np.where(np.isnan(values), fill.gap, values)
        unseen = np.zeros(len(values), dtype=bool)
        for _part, _values, flags in self.unseen_seasons(name, values):
            unseen |= flags
        return (np.where(unseen, np.nan, values) if unseen.any() and not fill else values), unseen

    def unseen_seasons(self, name: str, days: Floats) -> Iterator[tuple[str, Floats, Flags]]:
        """Each part of this date, its values, and where no training row had them."""
        for (column, part), known in self.seasons.items():
            if column == name:
                values = DATE_PARTS[part].of(days)
                yield part, values, ~np.isin(values, known) & ~np.isnan(values)

    @np.errstate(over="ignore", invalid="ignore")
    def matrix(self, values: Mapping[str, Floats]) -> Floats:
        """X for these rows, where a category is given by its place in `levels`."""
        columns = Columns(values, self._codes)
        X = np.empty((len(next(iter(values.values()))), len(self.terms)), order="F")
        for place, term in enumerate(self.terms):
            X[:, place] = term.evaluate(columns)
        return X

    @cached_property
    def _codes(self) -> dict[str, dict[str, int]]:
        return {name: {v: code for code, v in enumerate(own)} for name, own in self.levels.items()}


@dataclass(frozen=True, eq=False)
class TermRows:
    """Some of a table's rows, as the model takes them. It holds no copy of X."""

    design: Design
    values: Mapping[str, Floats]  # these three are by row of the table
    y: Floats  # on the fitted scale
    w: Floats | None  # times any exposure
    index: Ints | None  # into the table; None for all of it

    def __len__(self) -> int:
        return len(self.y if self.index is None else self.index)

    def of(self, index: Ints | None) -> "TermRows":
        """Other rows of the same table."""
        return replace(self, index=index)

    @property
    def every(self) -> Ints:
        """Its rows of the table."""
        return np.arange(len(self.y)) if self.index is None else self.index

    def in_table(self, which: Ints) -> Ints:
        return which if self.index is None else self.index[which]

    @property
    def through_origin(self) -> bool:
        return self.design.through_origin

    @cached_property
    def mean_exposure(self) -> float:
        if not self.design.exposure or self.w is None:
            return 1.0
        w, exposure = self.w[self.every], self.values[self.design.exposure][self.every]
        return float(w.sum() / (w / exposure).sum())

    def predicted(self, rows: Ints | slice, z: Floats, threshold: float = EVEN_ODDS) -> Predicted:
        """These rows of the table beside their z. Rates go back to being counts."""
        y, w = self.y[rows], None if self.w is None else self.w[rows]
        if self.design.exposure and w is not None:
            exposure = self.values[self.design.exposure][rows]
            y, z, w = y * exposure, z + np.log(exposure), w / exposure
        return Predicted(y, self.design.loss.predict(z), z, w, threshold, self.through_origin)

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        rows = which if self.index is None else self.index[which]
        values = {name: self.values[name][rows] for name in self.design.columns}
        return self.design.matrix(values), self.y[rows]

    def weights(self, which: slice | Ints) -> Floats | None:
        if self.w is None:
            return None
        return self.w[which if self.index is None else self.index[which]]
