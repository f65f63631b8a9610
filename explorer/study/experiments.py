"""Sets of runs that answer one question each."""

from dataclasses import replace

from explorer.messages import Message, say
from explorer.model.methods import METHODS
from explorer.model.settings import AUTO, Settings
from explorer.study.data.dataset import Dataset
from explorer.study.run import make_plan

_SWEEP = 1.05, 0.005, 0.05, 0.95, 0.5  # shares of the stable limit; the sound one ends on show
_SWEEP_EPOCHS = 2_000
_METHOD_EPOCHS = 200
_ROW_BUDGET = 2_000_000  # for runs that visit every row in every epoch


def alpha_sweep(dataset: Dataset, settings: Settings) -> list[Settings]:
    """From too slow to too large, for the same number of epochs."""
    plan = make_plan(dataset, replace(settings, alpha=AUTO))
    epochs = settings.epochs
    if epochs == AUTO:
        most = _SWEEP_EPOCHS if plan.rule.predictable else _noisy_epochs(dataset)
        epochs = min(most, plan.epochs)
    fixed = replace(settings, epochs=epochs, momentum=plan.rule.momentum)
    return [replace(fixed, alpha=float(f"{share * plan.alpha_limit:.3g}")) for share in _SWEEP]


def method_comparison(dataset: Dataset, settings: Settings) -> list[Settings]:
    """Each method at its own automatic α, from the same start, for the same number of epochs."""
    epochs = _noisy_epochs(dataset) if settings.epochs == AUTO else settings.epochs
    batch = Settings(settings.scaling, epochs=epochs, start=settings.start, seed=settings.seed)
    size = settings.batch_size or max(2, min(32, dataset.train.count // 4))
    return [
        batch,
        replace(batch, momentum=AUTO),
        replace(batch, method="minibatch", batch_size=size),
        replace(batch, method="sgd"),
    ]


def by_alpha(settings: Settings) -> Message:
    return say("α {alpha}", alpha=settings.alpha)


def by_method(settings: Settings) -> Message:
    return say("momentum") if settings.momentum else METHODS[settings.method].title


def _noisy_epochs(dataset: Dataset) -> int:
    return max(3, min(_METHOD_EPOCHS, _ROW_BUDGET // dataset.train.count))
