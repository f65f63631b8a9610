"""Version 2 of the model file: all that version 1 cannot say.

To add a key, declare it here, and have `from_version_1` give the value that version 1 implies.
A model with any other value is then written as version 2, with nothing more to remember.
"""

from typing import Literal

import msgspec
from msgspec import Struct

from explorer.exports.files import model_v1 as v1
from explorer.exports.files.versioned import Json
from explorer.tables.options import Numbered, Way


class Training(v1.Training):
    alpha_limit: float | None  # type: ignore[assignment]  # an adaptive optimizer has none
    optimizer: str
    penalty: str = "none"
    lam: float = 0.0


class Optimum(v1.Optimum):
    std_errors: tuple[float | None, ...] | None  # type: ignore[assignment]  # under a penalty


Transform = Literal["log", "sqrt", "inverse"]
Part = Literal["month", "weekday", "hour"]


class Term(Struct, omit_defaults=True):
    name: str
    kind: Literal["number", "date", "category", "code", "calendar", "product"]
    column: str | None = None
    power: int | None = None
    level: str | int | None = None
    baseline: str | int | None = None
    transform: Transform | None = None
    origin: float | None = None
    part: Part | None = None
    also: tuple[int, ...] = ()
    factors: tuple["Term", ...] = ()


class Scores(v1.Scores):
    original: "Scores | None" = None


class Validated(Scores, kw_only=True):
    folds: int | Literal["loo"]


class Metrics(v1.Metrics):
    train: Scores
    holdout: Scores | None
    cv: Validated | None = None


class Shape(Struct, frozen=True):
    transform: tuple[tuple[str, Transform], ...] = ()
    power: tuple[tuple[str, int], ...] = ()
    interact: tuple[tuple[str, str], ...] = ()
    calendar: tuple[tuple[str, Part], ...] = ()
    baseline: tuple[tuple[str, str], ...] = ()
    categories: tuple[str, ...] = ()
    where: tuple[tuple[str, str, str], ...] = ()
    exclude_lines: tuple[int, ...] = ()
    fill: bool = False


class Fill(Struct):
    gap: float | str
    unseen: str | None = None


class Span(Struct):
    low: float
    high: float
    mean: float


class Scale(v1.Scale):
    factors: dict[str, float] = msgspec.field(default_factory=dict)
    clock: Literal["h:mm", "m:ss"] | None = None
    limits: bool = False
    numbered: Numbered | None = None
    local_time: bool = False
    codes: tuple[float, ...] = ()


class Reading(v1.Reading):
    columns: dict[str, Scale] = msgspec.field(default_factory=dict)  # type: ignore[assignment]
    zero: tuple[str, ...] = ()
    exact_text: bool = False
    ways: tuple[tuple[str, Way], ...] = ()
    renamed: dict[str, str] = msgspec.field(default_factory=dict)


class Model(v1.Model):
    terms: tuple[Term, ...]  # type: ignore[assignment]
    optimum: Optimum
    training: Training
    metrics: Metrics
    reading: Reading
    shape: Shape = Shape()
    target_transform: Transform | None = None
    fills: dict[str, Fill] = msgspec.field(default_factory=dict)
    spans: dict[str, Span] = msgspec.field(default_factory=dict)


def from_version_1(data: Json) -> Json:
    model: Json = msgspec.to_builtins(msgspec.convert(data, v1.Model))
    model["training"]["optimizer"] = "plain"
    return model


def as_version_1(model: Model) -> v1.Model | None:
    """The same model in version 1, or None if it uses something new: if that would lose a thing."""
    data = msgspec.to_builtins(model)
    try:
        kept = msgspec.convert(from_version_1(data), Model)
    except msgspec.ValidationError:
        return None
    same = msgspec.json.encode(kept) == msgspec.json.encode(model)
    return msgspec.convert(data, v1.Model) if same else None
