"""Version 1 of the model file, which is released. Its types are apart from the app's own.

It may gain only a key that an older release can ignore and still predict rightly, with a default.
"""

from typing import Literal

from msgspec import Struct, field

Numbers = tuple[float, ...]


class Term(Struct):
    name: str
    column: str
    kind: Literal["number", "date", "category"]
    power: int | None = None
    level: str | None = None
    baseline: str | None = None


class Scaling(Struct):
    method: str
    offset: Numbers
    scale: Numbers


class Optimum(Struct):
    intercept: float
    coefficients: Numbers
    std_errors: tuple[float | None, ...]
    cost: float
    robust_std_errors: tuple[float | None, ...] | None = None  # the first release ignores it


class Training(Struct):
    method: str
    alpha: float
    alpha_limit: float
    epochs: int
    outcome: Literal["converged", "unfinished", "diverged", "stopped"]
    cost: float
    rows_used: int
    rows_dropped: int
    rows_held_out: int
    scaling: str
    start: str | Numbers
    seed: int
    degree: int
    holdout: float
    split: str
    batch_size: int
    momentum: float
    shuffle: bool
    decay: float


class Scores(Struct):
    r2: float | None
    rmse: float | None
    mae: float | None


class Metrics(Struct):
    train: Scores
    holdout: Scores | None


class Ranges(Struct):
    low: Numbers
    high: Numbers
    mean: Numbers
    deviation: Numbers | None = None  # the first release ignores it


class Interval(Struct):
    freedom: int
    residual_deviation: float
    means: Numbers
    whitening: tuple[Numbers, ...]


class Scale(Struct):
    mark: Literal[".", ","] = "."
    order: Literal["dmy", "mdy"] | None = None
    unit: str = ""
    percent: Literal["points", "fraction"] | None = None
    dash_is_zero: bool = False


class Reading(Struct):
    decimal: Literal[".", ","]
    date_order: Literal["dmy", "mdy"] | None
    missing: tuple[str, ...]
    columns: dict[str, Scale] = field(default_factory=dict)


class Model(Struct):
    target: str
    features: tuple[str, ...]
    terms: tuple[Term, ...]
    theta: Numbers
    scaling: Scaling
    intercept: float
    coefficients: Numbers
    optimum: Optimum
    training: Training
    metrics: Metrics
    notes: tuple[str, ...]
    ranges: Ranges
    interval: Interval | None
    reading: Reading
