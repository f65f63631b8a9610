"""A trained model + a new case → a prediction, and what to know about it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import (
    Message,
    UserError,
    joined,
    say,
)
from explorer.model.inference.statistics import Uncertainty
from explorer.model.penalties import NO_PENALTY
from explorer.model.record import Outcome
from explorer.model.scaling import Scaling
from explorer.study.data.terms import DATE_PARTS
from explorer.study.predict.fields import Field, fields
from explorer.study.predict.trained import TrainedModel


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
    """`needed` is `fields(model)`, where the caller has them."""
    columns = {name: np.array([value]) for name, value in values.items()}
    warnings = _check_case(model, columns)
    X = design_matrix(model, columns)
    fitted, margins = predict(model, X), _margins(model, X)
    prediction = float(model.design.to_own_units(fitted)[0])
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
    if margins is None:
        return Case(values, prediction, None, float(fitted[0]), None, tuple(warnings))
    low, high = (float(end[0]) for end in _ends(model, fitted, margins))
    margin = float(margins[0])
    return Case(values, prediction, (low, high), float(fitted[0]), margin, tuple(warnings))


def predict_cases(model: TrainedModel, values: dict[str, Floats]) -> tuple[Floats, Floats, Floats]:
    """Each row's prediction and its interval's ends, in the target's own units. NaN for none."""
    X = design_matrix(model, values)
    fitted, margins = predict(model, X), _margins(model, X)
    for name in {name for name, _part in model.design.seasons} - model.design.fills.keys():
        for _part, _values, unseen in model.design.unseen_seasons(name, values[name]):
            fitted[unseen] = np.nan
    ends = _ends(model, fitted, np.full(len(X), np.nan) if margins is None else margins)
    return model.design.to_own_units(fitted), *ends


def _check_case(model: TrainedModel, columns: Mapping[str, Floats]) -> list[Message]:
    """Refuses a case that has no prediction, and warns of one that needs a stand-in."""
    design, warnings = model.design, []
    for name, transform in design.domains.items():
        if transform.refuses(columns[name]).any():
            raise UserError(say("“{name}” cannot be that: {need}.", name=name, need=transform.need))
    for name, days in columns.items():
        for part, values, unseen in design.unseen_seasons(name, days):
            if unseen.any():
                label = DATE_PARTS[part].labels[int(values[0])]
                warnings.append(about_unseen_levels(name, (label,), name in design.fills))
                if name not in design.fills:
                    raise UserError(warnings[-1])
    return warnings


def about_unseen_levels(name: str, levels: tuple[object, ...], filled: bool) -> Message:
    told = say("“{name}” holds categories unseen in training: {levels}.", name=name, levels=levels)
    return joined(told, say("They count as the commonest.")) if filled else told


def _margins(model: TrainedModel, X: Floats) -> Floats | None:
    # The interval is the optimum's, so it is not drawn around a θ that has yet to get there.
    if not (kept := model.interval) or model.training.outcome is not Outcome.CONVERGED:
        return None
    means, whitening = np.array(kept.means), np.array(kept.whitening)
    count = model.training.rows_used
    sure = Uncertainty(count, kept.freedom, kept.residual_deviation, means, whitening)
    with np.errstate(over="ignore", invalid="ignore"):
        return sure.margin(X)


@np.errstate(over="ignore", invalid="ignore")
def _ends(model: TrainedModel, fitted: Floats, margins: Floats) -> tuple[Floats, Floats]:
    low, high, transform = fitted - margins, fitted + margins, model.design.transform
    return transform.back_interval(low, high) if transform else (low, high)


def interval_sentence(model: TrainedModel, case: Case) -> Message:
    sentence = _interval_sentence(model, case)
    median = say("The prediction is a median: as many cases fall above it as below.")
    return joined(sentence, median) if model.design.transform else sentence


def _interval_sentence(model: TrainedModel, case: Case) -> Message:
    if case.interval:
        low, high = (
            end if math.isfinite(end) else "−∞" if end < 0 else "∞" for end in case.interval
        )
        return say("95% prediction interval: {low} to {high}.", low=low, high=high)
    if model.interval:
        return say("An interval needs a θ that has converged.")
    if model.training.penalty != NO_PENALTY and model.training.lam:
        return say("There is no interval under a penalty.")
    return say("There is no interval: the model has too many terms, or too few rows for them.")


def design_matrix(model: TrainedModel, values: dict[str, Floats]) -> Floats:
    return model.design.matrix(values)


def predict(model: TrainedModel, X: Floats) -> Floats:
    """On the fitted scale."""
    kept = model.scaling
    scaling = Scaling(kept.method, np.array(kept.offset), np.array(kept.scale))
    with np.errstate(over="ignore", invalid="ignore"):
        return scaling.predict(X, np.array(model.theta))
