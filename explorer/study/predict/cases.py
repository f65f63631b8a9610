"""New cases: the fields that a model needs of one, how they are typed, and its prediction."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import (
    Message,
    UserError,
    format_number,
    format_typed,
    joined,
    parse_number,
    say,
    say_count,
)
from explorer.messages.numbers import format_day
from explorer.model.scaling import Scaling
from explorer.study.data.dataset import Dataset
from explorer.study.data.filters import parse_amount, parse_moment
from explorer.study.data.formulas.functions import computed
from explorer.study.data.formulas.parser import lineage
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import OTHER, Fill
from explorer.study.data.terms.design import Span
from explorer.study.predict.trained import Ranges, SourceColumn, TrainedModel
from explorer.tables.options import Kind
from explorer.tables.table import Column


@dataclass(frozen=True)
class Field(SourceColumn):
    """One column that a model needs. Its typical value is the mean, or the commonest category."""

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
        """The nearest date of a known season: a table of working days cannot predict a Sunday."""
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
        return (parse_moment if self.kind is Kind.DATE else parse_amount)(self.name, text)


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
    """The fields by how far each moves the exact answer, so the order holds while a run plays."""
    pulls: Counter[str] = Counter()
    spreads = zip(
        model.terms, model.optimum.coefficients, model.ranges.deviation or (), strict=False
    )
    for term, coefficient, deviation in spreads:
        pulls.update({each.column: abs((coefficient or 0) * deviation) for each in term.inputs})
    return sorted(needed, key=lambda field: -pulls[field.name])


def _has_two_values(ranges: Ranges, place: int) -> bool:
    """Whether a term has two values: only then is its deviation the most that its mean allows."""
    low, high, mean = ranges.low[place], ranges.high[place], ranges.mean[place]
    if ranges.deviation is None:
        return (low, high) == (0, 1)
    largest = math.sqrt(abs(mean - low)) * math.sqrt(abs(high - mean))
    return math.isclose(ranges.deviation[place], largest, rel_tol=1e-9)


@dataclass(frozen=True)
class Case:
    values: Mapping[str, float]
    prediction: float  # in the target's own units, as is `interval`
    interval: tuple[float, float] | None  # 95%; an end may be infinite
    fitted: float  # on the scale of the transformed target, as is `margin`
    margin: float | None  # half the interval's width
    warnings: tuple[Message, ...]


def predict_case(
    model: TrainedModel, values: Mapping[str, float], needed: Sequence[Field] = ()
) -> Case:
    """Predict one case, or refuse it. `needed` is `fields(model)`, if the caller has them."""
    columns = {name: np.array([value]) for name, value in values.items()}
    warnings = _check_case(model, columns)
    X = model.design.matrix(columns)
    if (broken := model.support.broken(X)[0]).any():
        raise UserError(why_unsupported(model, broken))
    fitted = _linear(model, X)
    prediction = float(model.design.prediction(fitted, columns)[0])
    if not (math.isfinite(prediction) and math.isfinite(fitted[0])):
        raise UserError(say("These values are too large to predict from."))
    warnings += [
        say(
            "“{name}” is outside the training range, {span}: this is an extrapolation.",
            name=field.name,
            span=field.span,
        )
        for field in needed or fields(model)
        if not field.low <= values[field.name] <= field.high
    ]
    h = float(model.design.loss.predict(fitted)[0])
    if model.uncertainty is None:
        return Case(values, prediction, None, h, None, tuple(warnings))
    low, high, margin = (float(each[0]) for each in _intervals(model, X, fitted))
    return Case(values, prediction, (low, high), h, margin, tuple(warnings))


def predict_cases(
    model: TrainedModel, values: Mapping[str, Floats], intervals: bool = True
) -> tuple[Floats, Flags]:
    """Predict many cases, and flag the ties that each breaks.

    The first row holds the predictions and any others the intervals' two ends, all in the target's
    own units, with NaN for none.
    """
    design, X = model.design, model.design.matrix(values)
    fitted, complete = _linear(model, X), np.asarray(np.isfinite([*values.values()]).all(axis=0))
    for name in {name for name, _part in design.seasons} - design.fills.keys():
        for _part, _values, unseen in design.unseen_seasons(name, values[name]):
            complete &= ~unseen
    made, broken = [design.prediction(fitted, values)], model.support.broken(X) & complete[:, None]
    if intervals:
        made += _intervals(model, X, fitted)[:2]
    known = complete & np.isfinite([fitted, made[0]]).all(axis=0) & ~np.asarray(broken.any(axis=1))
    return np.where(known, made, np.nan), broken


def why_unsupported(model: TrainedModel, broken: Flags) -> Message:
    places = np.flatnonzero(model.support.factors[:, broken].any(axis=1))
    names = tuple(model.terms[place].name for place in places)
    return say_count(
        "{names} never varied in training, so the model cannot tell what another value does.",
        "{names} were tied to one another in training, so the model cannot tell what another mix "
        "of them does.",
        len(names),
        names=names,
    )


def _check_case(model: TrainedModel, columns: Mapping[str, Floats]) -> list[Message]:
    """Refuse a case that has no prediction, and warn of one that needs a stand-in."""
    design, warnings = model.design, []
    for name, transform in design.domains.items():
        if transform.refuses(columns[name]).any():
            raise UserError(say("“{name}” cannot be that: {need}.", name=name, need=transform.need))
    for name, days in columns.items():
        for part, values, unseen in design.unseen_seasons(name, days):
            if unseen.any():
                label = DATE_PARTS[part].labels[int(values[0])]
                warnings.append(about_unseen_levels(name, (label,), design.fills.get(name)))
                if name not in design.fills:
                    raise UserError(warnings[-1])
    return warnings


def about_unseen_levels(name: str, levels: tuple[object, ...], fill: Fill | None) -> Message:
    if fill and fill.unseen == OTHER:
        return say("Rare or unseen in “{name}”, and so pooled: {levels}.", name=name, levels=levels)
    told = say("“{name}” holds categories unseen in training: {levels}.", name=name, levels=levels)
    return joined(told, say("They count as the commonest.")) if fill else told


@np.errstate(over="ignore", invalid="ignore")
def _linear(model: TrainedModel, X: Floats) -> Floats:
    """Xθ, from the scaled θ, which keeps more digits than the coefficients."""
    kept = model.scaling
    scaling = Scaling(kept.method, np.array(kept.offset), np.array(kept.scale))
    return scaling.predict(X, np.array(model.theta))


@np.errstate(over="ignore", invalid="ignore")
def _intervals(model: TrainedModel, X: Floats, fitted: Floats) -> tuple[Floats, Floats, Floats]:
    """The low and high ends in the target's own units, and the margins; NaN if it has none."""
    margins = model.uncertainty.margin(X) if model.uncertainty else np.full(len(X), np.nan)
    ends, transform = (fitted - margins, fitted + margins), model.design.transform
    return *(transform.back_interval(*ends) if transform else ends), margins


def interval_sentence(model: TrainedModel, case: Case) -> Message:
    if model.design.positive is not None:
        level = model.design.class_names[case.prediction >= model.threshold]
        words = {"level": level, "threshold": model.threshold}
        return say("At a threshold of {threshold}, the prediction is “{level}”.", **words)
    sentence = why_no_interval(model)
    if case.interval:
        low, high = ({-math.inf: "−∞", math.inf: "∞"}.get(end, end) for end in case.interval)
        sentence = say("95% prediction interval: {low} to {high}.", low=low, high=high)
    median = say("The prediction is a median: as many cases fall above it as below.")
    return joined(sentence, median) if model.design.transform else sentence


def why_no_interval(model: TrainedModel) -> Message:
    if model.interval:
        return say("An interval needs a θ that has converged.")
    if not model.design.loss.quadratic:
        return say("This kind of model has no prediction interval.")
    if model.training.lam:
        return say("There is no interval under a penalty.")
    return say("There is no interval: the model has too many terms, or too few rows for them.")
