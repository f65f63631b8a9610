"""The steps that many pairs of α and β need, all at once."""

from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.model.bowl import Bowl
from explorer.model.theory.forecast import Forecast
from explorer.model.theory.recurrence import Recurrence

_MOST_DECADES = 14
_HALVINGS = 11  # to within 1 %


def steps_needed(
    theory: Recurrence, bowl: Bowl, start: Floats, alphas: Floats, betas: Floats, tolerance: float
) -> Floats:
    """As `Forecast.steps_to_within` has them under momentum. Infinite where there is no end."""
    columns: Any = alphas[:, None], betas[:, None]
    forecast: Any = Forecast(theory, bowl, start, *columns)

    def within(decades: Floats) -> Any:
        amplitudes = forecast._swing(10 ** decades[:, None]) * np.abs(forecast._start_error)
        return (amplitudes @ bowl._effects.T).max(axis=1) <= tolerance * bowl.yardstick

    decades = np.full(len(alphas), _MOST_DECADES / 2)
    for halving in range(2, _HALVINGS + 1):
        decades += np.where(within(decades), -1, 1) * _MOST_DECADES / 2**halving
    return np.where(within(np.full(len(alphas), float(_MOST_DECADES))), 10**decades, np.inf)
