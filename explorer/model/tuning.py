"""Stable and suggested values of α, β and the decay, from the curvature."""

import math

from explorer.arrays import Floats
from explorer.model.bowl import Bowl

_HOVER = 0.01  # the share by which sampling noise may raise J under the automatic α
_EPOCH_PULL = 4  # an epoch need not shrink the flattest direction's error by more than e⁴
_HEAVIEST = 0.99999
_HEAVIEST_NOISY = 0.9


def alpha_limit(bowl: Bowl, batch_size: int, momentum: float) -> float:
    """With one batch, exactly where descent diverges: 2(1 + β) / λmax.

    Smaller batches have no sharp limit. Theirs is a safe bound that moves, as they shrink, from
    the mean curvature to that of the longest row.
    """
    noise = _noise(bowl, batch_size)
    return 2 / (
        (1 - noise) * bowl.steepest / (1 + momentum) + noise * bowl.longest_row / (1 - momentum)
    )


def automatic_alpha(bowl: Bowl, batch_size: int, momentum: float, decays: bool) -> float:
    """Half the limit, which is 1 / λmax for plain descent; less where more is only noise."""
    alpha = alpha_limit(bowl, batch_size, momentum) / 2
    noise = _noise(bowl, batch_size)
    if noise:
        updates = bowl.data.count / batch_size
        alpha = min(alpha, _EPOCH_PULL * (1 - momentum) / (updates * bowl.flattest))
    if noise and not decays:
        alpha = min(alpha, 2 * _HOVER * (1 - momentum) / (noise * bowl.curvature.sum()))
        if short := bowl.data.count % batch_size:  # the noisiest update is the epoch's last
            alpha = min(alpha, math.sqrt(_HOVER * short) / bowl.steepest)
    return float(alpha)


def fastest_alpha(bowl: Bowl, start: Floats, tolerance: float) -> float:
    """The α at which plain descent's steepest and flattest errors reach the tolerance together.

    From equal errors that is the textbook 2 / (λmax + λmin). The steep one is usually far larger.
    """
    error = start - bowl.optimum_near(start)
    steep, flat = (
        math.log(max(2.0, bowl.size(along * (along @ error)) / tolerance))
        for along in bowl.directions.T[[0, -1]]
    )
    alpha = 2 / (bowl.steepest + bowl.flattest)
    for _ in range(20):
        flat_rate = max(0.0, 1 - alpha * bowl.flattest)
        alpha = (alpha + (1 + flat_rate ** ((steep + 1) / flat)) / bowl.steepest) / 2
    return alpha


def automatic_momentum(bowl: Bowl, batch_size: int, alpha: float | None) -> float:
    """The β that damps the flattest direction critically: (1 − √(αλmin))²."""
    heaviest = _HEAVIEST_NOISY if _noise(bowl, batch_size) else _HEAVIEST
    momentum = 0.0
    for _ in range(8):  # the automatic α depends on β in turn
        pull = (alpha or automatic_alpha(bowl, batch_size, momentum, decays=False)) * bowl.flattest
        momentum = min(heaviest, (1 - math.sqrt(min(1.0, pull))) ** 2)
    return momentum


def automatic_decay(bowl: Bowl, alpha_per_epoch: float) -> float:
    """As fast a decay as still lets the flattest direction's error fall like 1 / epoch³."""
    return min(1.0, alpha_per_epoch * bowl.flattest / 3)


def _noise(bowl: Bowl, batch_size: int) -> float:
    """The variance of a batch's mean gradient against one row's: 1 for a row, 0 for all."""
    rows = bowl.data.count
    return (rows - batch_size) / (batch_size * (rows - 1))
