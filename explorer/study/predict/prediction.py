"""A trained model + a new case → a prediction, and what to know about it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import (
    Message,
    UserError,
    joined,
    say,
    say_count,
)
from explorer.model.scaling import Scaling
from explorer.study.data.terms import DATE_PARTS, OTHER, Fill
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
    """Predicts one case, or refuses it. `needed` is `fields(model)`, if the caller has them."""
    columns = {name: np.array([value]) for name, value in values.items()}
    warnings = _check_case(model, columns)
    X = model.design.matrix(columns)
    if (broken := model.support.broken(X)[0]).any():
        raise UserError(why_unsupported(model, broken))
    fitted, margins = predict(model, X), _margins(model, X)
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
    if margins is None:
        return Case(values, prediction, None, h, None, tuple(warnings))
    low, high = (float(end[0]) for end in _ends(model, fitted, margins))
    margin = float(margins[0])
    return Case(values, prediction, (low, high), h, margin, tuple(warnings))


def predict_cases(
    model: TrainedModel, values: Mapping[str, Floats], intervals: bool = True
) -> tuple[Floats, Flags]:
    """Rows of the predictions and of any intervals' two ends, in the target's own units, with NaN
    for none; and which ties each case breaks.
    """
    design, X = model.design, model.design.matrix(values)
    fitted, complete = predict(model, X), np.asarray(np.isfinite([*values.values()]).all(axis=0))
    for name in {name for name, _part in design.seasons} - design.fills.keys():
        for _part, _values, unseen in design.unseen_seasons(name, values[name]):
            complete &= ~unseen
    made, broken = [design.prediction(fitted, values)], model.support.broken(X) & complete[:, None]
    if intervals:
        margins = _margins(model, X)
        made += _ends(model, fitted, np.full(len(X), np.nan) if margins is None else margins)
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
    """Refuses a case that has no prediction, and warns of one that needs a stand-in."""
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


def _margins(model: TrainedModel, X: Floats) -> Floats | None:
    with np.errstate(over="ignore", invalid="ignore"):
        return model.uncertainty.margin(X) if model.uncertainty else None


@np.errstate(over="ignore", invalid="ignore")
def _ends(model: TrainedModel, fitted: Floats, margins: Floats) -> tuple[Floats, Floats]:
    low, high, transform = fitted - margins, fitted + margins, model.design.transform
    return transform.back_interval(low, high) if transform else (low, high)


def interval_sentence(model: TrainedModel, case: Case) -> Message:
    if model.design.positive is not None:
        level = model.design.class_names[case.prediction >= model.threshold]
        words = {"level": level, "threshold": model.threshold}
        return say("At a threshold of {threshold}, the prediction is “{level}”.", **words)
    sentence = _interval_sentence(model, case)
    median = say("The prediction is a median: as many cases fall above it as below.")
    return joined(sentence, median) if model.design.transform else sentence


def _interval_sentence(model: TrainedModel, case: Case) -> Message:
    if case.interval:
        low, high = (
            end if math.isfinite(end) else "−∞" if end < 0 else "∞" for end in case.interval
        )
        return say("95% prediction interval: {low} to {high}.", low=low, high=high)
    return why_no_interval(model)


def why_no_interval(model: TrainedModel) -> Message:
    if model.interval:
        return say("An interval needs a θ that has converged.")
    if not model.design.loss.quadratic:
        return say("This kind of model has no prediction interval.")
    if model.training.lam:
        return say("There is no interval under a penalty.")
    return say("There is no interval: the model has too many terms, or too few rows for them.")


def predict(model: TrainedModel, X: Floats) -> Floats:
    """Xθ."""
    kept = model.scaling
    scaling = Scaling(kept.method, np.array(kept.offset), np.array(kept.scale))
    with np.errstate(over="ignore", invalid="ignore"):
        return scaling.predict(X, np.array(model.theta))
