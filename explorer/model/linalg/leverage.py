"""How far each row pulls the fit towards itself: the diagonal of the hat matrix."""

import numpy as np

from explorer.arrays import Flags, Floats

_ALONE = 1e-9  # what rounding leaves of 1 − h where h is 1


def leverage(Z: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", Z, Z)
    return np.minimum(squares, 1.0)


def stands_alone(h: Floats) -> Flags:
    """Whether a row, like a category's only one, sets a θ by itself, so no other predicts it."""
    return h > 1 - _ALONE


def left_out_errors(errors: Floats, h: Floats) -> Floats:
    """Each row's error under the fit to all the others, e / (1 − h); 0 where it stands alone."""
    return errors / np.where(stands_alone(h), np.inf, 1 - h)


def cooks_distance(standard_errors: Floats, h: Floats, parameters: int) -> Floats:
    """Cook's distance, from errors in units of the residual standard error."""
    return left_out_errors(standard_errors, h) ** 2 * h / parameters
