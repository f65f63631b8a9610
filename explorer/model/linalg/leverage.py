"""How far each row pulls the fit towards itself: the diagonal of the hat matrix."""

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.model.linalg.compress import Compressed

_ALONE = 1e-9  # what rounding leaves of 1 − h where h is 1


def whitened(X: Floats, data: Compressed, whitening: Floats) -> Floats:
    """These rows of Z, whose ZZᵀ is the hat matrix. Its first column stands for the bias.

    `whitening` is W, with WWᵀ the inverse of the centred XᵀX (plus λ, for ridge's hat matrix).
    """
    Z = np.empty((len(X), whitening.shape[1] + 1), order="F")
    Z[:, 0] = data.count**-0.5
    np.matmul(whitening.T, (X - data.mean[:-1]).T, out=Z[:, 1:].T)
    return Z


def leverage(Z: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", Z, Z)
    return np.minimum(squares, 1.0)


def stands_alone(h: Floats) -> Flags:
    """Such a row, like a category's only one, sets a θ by itself: no other row can predict it."""
    return h > 1 - _ALONE


def left_out_errors(errors: Floats, h: Floats) -> Floats:
    """Each row's error under the fit to all the others, e / (1 − h); 0 where it stands alone."""
    return errors / np.where(stands_alone(h), np.inf, 1 - h)


def cooks_distance(standard_errors: Floats, h: Floats, parameters: int) -> Floats:
    """From the errors in units of the residual standard error."""
    return left_out_errors(standard_errors, h) ** 2 * h / parameters
