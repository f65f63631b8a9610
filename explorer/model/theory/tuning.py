"""Stable and suggested values of α, β and the decay, from the curvature."""

import math

from explorer.model.bowl import Bowl
from explorer.model.theory.recurrence import Recurrence

USUAL_MOMENTUM = 0.9  # where no theory gives a better one
_HOVER = 0.01  # the share by which sampling noise may raise J under the automatic α
_EPOCH_PULL = 4  # an epoch need not shrink the flattest direction's error by more than e⁴
_HEAVIEST = 0.99999
_HEAVIEST_NOISY = 0.9


def alpha_limit(theory: Recurrence, bowl: Bowl, batch_size: int, momentum: float) -> float:
    """With one batch, exactly where descent diverges: 2 / λmax without momentum.

    Smaller batches have no sharp limit. Theirs is a safe bound that moves, as they shrink, from
    the mean curvature to that of the longest row.
    """
    return 2 * _alpha_for(theory.stable_pull(momentum) / 2, bowl, batch_size, momentum)


def automatic_alpha(
    theory: Recurrence, bowl: Bowl, batch_size: int, momentum: float, decays: bool
) -> float:
    """1 / λmax for plain descent, which is half the limit; less where more is only noise."""
    alpha = _alpha_for(theory.automatic_pull(momentum), bowl, batch_size, momentum)
    noise = sampling_noise(bowl, batch_size)
    if noise:
        updates = bowl.data.count / batch_size
        alpha = min(alpha, _EPOCH_PULL * (1 - momentum) / (updates * bowl.flattest))
    if noise and not decays:
        alpha = min(alpha, 2 * _HOVER * (1 - momentum) / (noise * bowl.curvature.sum()))
        if short := bowl.data.count % batch_size:  # the noisiest update is the epoch's last
            alpha = min(alpha, math.sqrt(_HOVER * short) / bowl.steepest)
    return float(alpha)


def automatic_momentum(
    theory: Recurrence, bowl: Bowl, batch_size: int, alpha: float | None
) -> float:
    heaviest = _HEAVIEST_NOISY if sampling_noise(bowl, batch_size) else _HEAVIEST
    momentum = 0.0
    for _ in range(8):  # the automatic α depends on β in turn
        rate = alpha or automatic_alpha(theory, bowl, batch_size, momentum, decays=False)
        momentum = min(heaviest, theory.best_momentum(rate * bowl.flattest, rate * bowl.steepest))
    return momentum


def automatic_decay(bowl: Bowl, alpha_per_epoch: float) -> float:
    """As fast a decay as still lets the flattest direction's error fall like 1 / epoch³."""
    return min(1.0, alpha_per_epoch * bowl.flattest / 3)


def sampling_noise(bowl: Bowl, batch_size: int) -> float:
    """The variance of a batch's mean gradient against one row's: 1 for a row, 0 for all."""
    rows = bowl.data.count
    return (rows - batch_size) / (batch_size * (rows - 1))


def _alpha_for(pull: float, bowl: Bowl, batch_size: int, momentum: float) -> float:
    noise = sampling_noise(bowl, batch_size)
    return 1 / ((1 - noise) * bowl.steepest / pull + noise * bowl.longest_row / (1 - momentum))
