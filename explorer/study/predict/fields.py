"""The columns that a model needs of a new case, and how their values are typed."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, format_number, format_typed, parse_number, say
from explorer.messages.numbers import format_day, looks_grouped
from explorer.study.data.dataset import Dataset
from explorer.study.data.filters import parse_moment
from explorer.study.data.formulas.functions import computed
from explorer.study.data.formulas.parser import lineage
from explorer.study.data.terms import DATE_PARTS, Span
from explorer.study.predict.trained import Ranges, TrainedModel
from explorer.tables.options import Kind
from explorer.tables.table import Column


@dataclass(frozen=True)
class Field:
    """One column that a model needs. A category's value is its place in `levels`."""

    name: str
    kind: Kind
    levels: tuple[str, ...]
    low: float
    high: float
    typical: float  # the mean, or the commonest category
    two_valued: bool = False  # such as a column of 0 and 1
    seasons: tuple[tuple[str, tuple[int, ...]], ...] = ()  # a date's parts, and their known values
    real: bool = False  # whether `typical` is a real row's, which rounding might leave unsupported

    def text(self, value: float) -> str:
        return format_day(value) if self.kind is Kind.DATE else format_number(value)

    @property
    def span(self) -> str:
        return f"{self.text(self.low)} – {self.text(self.high)}"

    @property
    def example(self) -> str:
        """The typical value, rounded as a person would type it."""
        if self.kind is Kind.DATE:
            return format_day(self.typical) if self.real else self.nearest(self.typical)
        return format_typed(self.start, 15)

    @cached_property
    def start(self) -> float:
        """The value that a new case has until another is typed."""
        if self.levels or self.real:
            return self.typical
        if self.kind is Kind.DATE or self.two_valued:
            return self.parse(self.nearest(self.typical))
        rounded = round(self.typical) if self._whole else float(f"{self.typical:.3g}")
        return float(rounded if self.low <= rounded <= self.high else self.typical)

    def nearest(self, value: float) -> str:
        """A value near this one that training could have had, as a person would type it."""
        value, width = min(max(value, self.low), self.high), self.high - self.low
        if self.levels:
            return self.levels[round(value)]
        if self.kind is Kind.DATE:
            return self._nearest_date(value)
        if self.two_valued or not width:
            value = self.high if value - self.low > width / 2 else self.low
        else:
            digits = 2 - math.floor(math.log10(width))
            value = round(value, min(digits, 0) if self._whole else digits)
        return format_typed(min(max(value, self.low), self.high), 15)

    @property
    def _whole(self) -> bool:
        return self.low % 1 == self.high % 1 == 0 and self.high - self.low > 1

    def _nearest_date(self, value: float) -> str:
        """A table of working days has no prediction for a Sunday."""
        per_day = 24 if "hour" in dict(self.seasons) else 1
        away = np.arange(366 * per_day if self.seasons else 1)
        steps = math.floor(value * per_day) + np.column_stack([away, -away]).ravel()
        known = np.ones(len(steps), dtype=bool)
        for part, values in self.seasons:
            known &= np.isin(DATE_PARTS[part].of(steps / per_day), values)
        day, hour = divmod(int(steps[known.argmax()]), per_day)
        return format_day(day) + (f" {hour:02}:00" if per_day > 1 else "")

    def column(self, values: Floats) -> Column:
        """These values, as a table would hold them."""
        if self.levels and self.kind is not Kind.TEXT:
            codes = np.array([*map(parse_number, self.levels)], dtype=float)
            values = codes[values.astype(np.int64)]
        levels = self.levels if self.kind is Kind.TEXT else ()
        return Column(self.name, self.kind, values, 0, self.low, self.high, levels)

    def parse(self, text: str) -> float:
        if self.kind is Kind.DATE:
            return parse_moment(self.name, text)
        value = parse_number(text)
        if value is None or looks_grouped(text):
            raise UserError(say("“{name}” needs a number, with no thousands mark.", name=self.name))
        return value


def fields(model: TrainedModel) -> list[Field]:
    found, ranges, every_season = [], model.ranges, model.design.seasons.items()
    for needed in model.design.inputs:
        name, kind = needed.column, needed.kind
        places = model.design.places.get(name, [])
        if levels := model.design.levels.get(name):
            shares = [ranges.mean[place] for place in places]
            commonest = int(np.argmax([1 - sum(shares), *shares]))
            found.append(Field(name, kind, levels, 0, len(levels) - 1, commonest))
        else:
            spans = [Span(ranges.low[at], ranges.high[at], ranges.mean[at]) for at in places]
            span = spans[0] if spans else model.design.spans[name]
            two = bool(places) and _has_two_values(ranges, places[0])
            seasons = tuple((key[1], own) for key, own in every_season if key[0] == name)
            found.append(Field(name, kind, (), span.low, span.high, span.mean, two, seasons))
    return found


def file_fields(model: TrainedModel) -> list[Field]:
    """The file's own columns, in place of any that formulas make of them."""
    sources = {source.name: Field(**vars(source), real=True) for source in model.sources}
    known = sources | {field.name: field for field in fields(model)}
    return [known[name] for name in model.columns]


def case_fields(model: TrainedModel) -> list[Field]:
    """What a form asks for: a new column itself, unless it must agree with another field."""
    roots = {name: lineage(model.new, [name]) for name in model.design.columns}
    uses = Counter(root for own in roots.values() for root in own)
    shared = {root for own in roots.values() if max(map(uses.__getitem__, own)) > 1 for root in own}
    alone = [field for field in fields(model) if field.name not in shared]
    return (
        alone + [field for field in file_fields(model) if field.name in shared] if shared else alone
    )


def with_formulas(model: TrainedModel, columns: Mapping[str, Column]) -> dict[str, Column]:
    """These columns, and each of the model's new ones that can be computed from them."""
    known, rows = dict(columns), len(next(iter(columns.values())).values)
    for new in model.new:
        if known.keys() >= {*new.reads}:
            known[new.name] = computed(new.name, new.tree, known, rows)
    return known


def completed(
    model: TrainedModel, given: Sequence[Field], values: Mapping[str, Floats]
) -> dict[str, Floats]:
    """The values of the `given` fields, and those that the terms take from formulas of them."""
    read = {name for new in model.new for name in new.reads}
    columns = {
        field.name: field.column(values[field.name]) for field in given if field.name in read
    }
    made = with_formulas(model, columns) if columns else {}
    new = (made.keys() - columns.keys()) & {*model.design.columns}
    return {**values, **{name: model.design.encode(name, made[name])[0] for name in new}}


def typical_row(dataset: Dataset) -> dict[str, float]:
    return {name: float(dataset.values[name][dataset.typical]) for name in dataset.design.columns}


def strongest_first(model: TrainedModel, needed: Sequence[Field]) -> list[Field]:
    """Sorted by how far each moves the exact answer, so the order holds while a run plays."""
    pulls: Counter[str] = Counter()
    spreads = zip(
        model.terms, model.optimum.coefficients, model.ranges.deviation or (), strict=False
    )
    for term, coefficient, deviation in spreads:
        pulls.update({each.column: abs((coefficient or 0) * deviation) for each in term.inputs})
    return sorted(needed, key=lambda field: -pulls[field.name])


def _has_two_values(ranges: Ranges, place: int) -> bool:
    """Only then is the deviation as large as the range and the mean allow."""
    low, high, mean = ranges.low[place], ranges.high[place], ranges.mean[place]
    if ranges.deviation is None:
        return (low, high) == (0, 1)
    largest = math.sqrt(abs(mean - low)) * math.sqrt(abs(high - mean))
    return math.isclose(ranges.deviation[place], largest, rel_tol=1e-9)
