"""R², RMSE and MAE. Only MAE needs the rows."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.model.compress import BLOCK_ROWS
from explorer.progress import Progress, stage
from explorer.study.data.dataset import Part
from explorer.study.run import Moment


@dataclass(frozen=True)
class Scores:
    """None where a figure overflows, as a far-off held-out row can make it."""

    r2: float | None  # also None for a constant target
    rmse: float | None
    mae: float | None


@dataclass(frozen=True)
class Metrics:
    train: Scores
    holdout: Scores | None


@np.errstate(over="ignore", invalid="ignore")
def quick_metrics(moment: Moment) -> Metrics:
    """Fast enough for every frame: where a part is sampled, its MAE is the sample's."""
    errors = [
        float(np.abs(part.sample_y - moment.fitted(part.sample_X)).mean())
        for part in _parts(moment)
    ]
    return _metrics(moment, errors)


@np.errstate(over="ignore", invalid="ignore")
def exact_metrics(moment: Moment, progress: Progress) -> Metrics:
    errors = []
    parts = _parts(moment)
    for index, part in enumerate(parts):
        report = stage(progress, index / len(parts), (index + 1) / len(parts))
        total = 0.0
        for first in range(0, part.count, BLOCK_ROWS):
            report(first / part.count)
            X, y = part.rows.take(slice(first, first + BLOCK_ROWS))
            total += float(np.abs(y - moment.run.bowl.scaling.predict(X, moment.theta)).sum())
        errors.append(total / part.count)
    return _metrics(moment, errors)


def training_r2(moment: Moment) -> float | None:
    return _scores(moment.run.dataset.train, moment.cost, math.nan).r2


def _parts(moment: Moment) -> list[Part]:
    dataset = moment.run.dataset
    return [part for part in (dataset.train, dataset.holdout) if part]


def _metrics(moment: Moment, errors: list[float]) -> Metrics:
    dataset, holdout_cost = moment.run.dataset, moment.run.holdout_cost
    train = _scores(dataset.train, moment.cost, errors[0])
    if dataset.holdout is None or holdout_cost is None:
        return Metrics(train, None)
    return Metrics(train, _scores(dataset.holdout, holdout_cost(moment.theta), errors[1]))


def _scores(part: Part, cost: float, mae: float) -> Scores:
    rmse, data = math.sqrt(2 * cost), part.compressed
    ratio = rmse / float(data.deviation[-1]) if data.varies[-1] else math.nan
    return Scores(*(v if math.isfinite(v) else None for v in (1 - ratio * ratio, rmse, mae)))
