"""The steps that many pairs of α and β need, all at once."""

import numpy as np
from numpy.typing import NDArray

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
    forecast = Forecast(theory, bowl, start, alphas[:, None], betas[:, None])

    def within(decades: Floats) -> NDArray[np.bool_]:
        return forecast.bound(10 ** decades[:, None]) <= tolerance

    decades = np.full(len(alphas), _MOST_DECADES / 2)
    for halving in range(2, _HALVINGS + 1):
        decades += np.where(within(decades), -1, 1) * _MOST_DECADES / 2**halving
    return np.where(within(np.full(len(alphas), float(_MOST_DECADES))), 10**decades, np.inf)
