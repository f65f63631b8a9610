"""Sets of runs that answer one question each."""

import re
from dataclasses import replace
from typing import Any

from explorer.messages import UserError, parse_number, say
from explorer.model.optimizers import OPTIMIZERS, PLAIN
from explorer.model.settings import AUTO, Settings
from explorer.study.data.dataset import Dataset

_SWEEP = 1.05, 0.005, 0.05, 0.95, 0.5  # shares of the stable limit; the sound one ends on show
_OPEN_SWEEP = 10, 1e-4, 1e-3, 1, 0.03  # with no limit: shares of the way that θ has to go
_SWEEP_EPOCHS, _MOST_SWEPT = 2_000, 12
_METHOD_EPOCHS = 200
_RACE_EPOCHS = 300, 5_000
_UNTUNED: dict[str, Any] = {"alpha": AUTO, "momentum": 0.0, "decay": 0.0}
_ROW_BUDGET = 2_000_000  # for runs that visit every row in every epoch


def alpha_sweep(dataset: Dataset, settings: Settings) -> list[Settings]:
    """Runs from an α too small to one too large, for the same number of epochs."""
    settings = replace(settings, optimizer=PLAIN) if settings.optimizer == AUTO else settings
    plan = dataset.problem.plan(replace(settings, alpha=AUTO))
    epochs = settings.epochs
    if epochs == AUTO:
        most = _SWEEP_EPOCHS if plan.rule.updates_per_epoch == 1 else _noisy_epochs(dataset)
        epochs = min(most, plan.epochs)
    fixed = replace(settings, epochs=epochs, momentum=plan.rule.momentum)
    if plan.alpha_limit is None:
        alphas = [share * plan.rule.optimizer.longest_alpha(plan.sizes) for share in _OPEN_SWEEP]
    else:
        alphas = [share * plan.alpha_limit for share in _SWEEP]
    return [replace(fixed, alpha=float(f"{alpha:.3g}")) for alpha in alphas]


def own_sweep(text: str, dataset: Dataset, settings: Settings) -> list[Settings]:
    """A sweep at the values of α in this text. A comma between digits may be a decimal mark."""
    words = re.split(r"[\s;]+|,(?!\d)" + "|," * ("." in text), text)
    alphas = [parse_number(word) for word in words if word]
    if not 0 < len(alphas) <= _MOST_SWEPT or None in alphas:
        why = say("Type up to {most} values of α, such as 0.01 0.03 0.1.", most=_MOST_SWEPT)
        raise UserError(why)
    usual = alpha_sweep(dataset, settings)[0]
    return [usual.changed(alpha=alpha) for alpha in alphas]


def method_comparison(dataset: Dataset, settings: Settings) -> list[Settings]:
    """Each method at its own automatic α, from the same start, for the same number of epochs."""
    epochs = _noisy_epochs(dataset) if settings.epochs == AUTO else settings.epochs
    batch = replace(_untuned(settings), epochs=epochs)
    size = settings.batch_size or max(2, min(32, dataset.train.count // 4))
    others = [
        replace(batch, momentum=AUTO),
        replace(batch, method="minibatch", batch_size=size),
        replace(batch, method="sgd"),
    ]
    return [batch, *(_possible(others) or [batch.changed(optimizer="nesterov")])]


def race(dataset: Dataset, settings: Settings) -> list[Settings]:
    """Each update rule at its automatic α, on all the rows, from one start, for as many epochs.

    Unless they are given, those are as many as plain descent needs, within bounds.
    """
    batch = _untuned(settings)
    if settings.epochs == AUTO:
        least, most = _RACE_EPOCHS
        batch = replace(batch, epochs=max(least, min(most, dataset.problem.plan(batch).epochs)))
    others = (batch.changed(optimizer=name) for name in OPTIMIZERS if name != PLAIN)
    return _possible([batch, replace(batch, momentum=AUTO), *others])


def _untuned(settings: Settings) -> Settings:
    return replace(settings.changed(method="batch").changed(optimizer=PLAIN), **_UNTUNED)


def _possible(runs: list[Settings]) -> list[Settings]:
    return [settings for settings in runs if settings.conflict is None]


def _noisy_epochs(dataset: Dataset) -> int:
    return max(3, min(_METHOD_EPOCHS, _ROW_BUDGET // dataset.train.count))
