"""A trained model + a new case → a prediction, and what to know about it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, format_number, format_typed, parse_number, say
from explorer.messages.numbers import DAY_ZERO, format_day, looks_grouped
from explorer.model.descent import Outcome
from explorer.model.inference import Uncertainty
from explorer.model.scaling import Scaling
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import Kind


@dataclass(frozen=True)
class Field:
    """One column that a model needs. A category's value is its place in `levels`."""

    name: str
    kind: Kind
    levels: tuple[str, ...]
    low: float
    high: float
    typical: float  # the mean, or the commonest category

    def text(self, value: float) -> str:
        return format_day(value) if self.kind is Kind.DATE else format_number(value)

    @property
    def span(self) -> str:
        return f"{self.text(self.low)} – {self.text(self.high)}"

    @property
    def example(self) -> str:
        """The typical value, rounded as a person would type it."""
        if self.kind is Kind.DATE:
            return format_day(self.typical)
        whole = self.low % 1 == self.high % 1 == 0 and self.high - self.low > 1
        rounded = round(self.typical) if whole else float(f"{self.typical:.3g}")
        return format_typed(rounded if self.low <= rounded <= self.high else self.typical, 15)

    def parse(self, text: str) -> float:
        if self.kind is Kind.DATE:
            try:
                return float((date.fromisoformat(text.strip()) - DAY_ZERO).days)
            except ValueError as error:
                wanted = say("“{name}” needs a date such as 2024-12-31.", name=self.name)
                raise UserError(wanted) from error
        value = parse_number(text)
        if value is None or looks_grouped(text):
            raise UserError(say("“{name}” needs a number, with no thousands mark.", name=self.name))
        return value


def fields(model: TrainedModel) -> list[Field]:
    found, ranges = [], model.ranges
    for needed in model.design.inputs:
        name, kind = needed.column, needed.kind
        places = model.design.places[name]
        first = places[0]
        if levels := model.design.levels.get(name):
            shares = [ranges.mean[place] for place in places]
            commonest = int(np.argmax([1 - sum(shares), *shares]))
            found.append(Field(name, kind, levels, 0, len(levels) - 1, commonest))
        else:
            found.append(
                Field(name, kind, (), ranges.low[first], ranges.high[first], ranges.mean[first])
            )
    return found


@dataclass(frozen=True)
class Case:
    values: Mapping[str, float]
    prediction: float
    margin: float | None  # half the width of the 95% prediction interval
    warnings: tuple[Message, ...]


def predict_case(model: TrainedModel, values: Mapping[str, float]) -> Case:
    X = design_matrix(model, {name: np.array([value]) for name, value in values.items()})
    prediction = float(predict(model, X)[0])
    if not math.isfinite(prediction):
        raise UserError(say("These values are too large to predict from."))
    warnings = [
        say(
            "“{name}” is outside the training range, {span}: this is an extrapolation.",
            name=field.name,
            span=field.span,
        )
        for field in fields(model)
        if not field.low <= values[field.name] <= field.high
    ]
    margin = None
    # The interval is the optimum's, so it is not drawn around a θ that has yet to get there.
    if (kept := model.interval) and model.training.outcome is Outcome.CONVERGED:
        means, whitening = np.array(kept.means), np.array(kept.whitening)
        count = model.training.rows_used
        sure = Uncertainty(count, kept.freedom, kept.residual_deviation, means, whitening)
        with np.errstate(over="ignore", invalid="ignore"):
            margin = float(sure.margin(X)[0])
    return Case(values, prediction, margin, tuple(warnings))


def interval_sentence(model: TrainedModel, case: Case) -> Message:
    if case.margin is not None:
        low, high = case.prediction - case.margin, case.prediction + case.margin
        return say("95% prediction interval: {low} to {high}.", low=low, high=high)
    if model.interval:
        return say("An interval needs a θ that has converged.")
    return say("There is no interval: the model has too many terms, or too few rows for them.")


def design_matrix(model: TrainedModel, values: dict[str, Floats]) -> Floats:
    with np.errstate(over="ignore"):
        return model.design.matrix(values)


def predict(model: TrainedModel, X: Floats) -> Floats:
    kept = model.scaling
    scaling = Scaling(kept.method, np.array(kept.offset), np.array(kept.scale))
    with np.errstate(over="ignore", invalid="ignore"):
        return scaling.predict(X, np.array(model.theta))
