"""One Newton step on the exact answer, from a gradient that is summed without rounding.

Where features are nearly collinear and residuals large, QR alone loses digits: it keeps five or
six on NIST's Wampler5, depending on the order of the rows. This step brings that to nine.
"""

import math

import numpy as np

from explorer.arrays import Floats
from explorer.model.compress import Compressed
from explorer.model.rows import Rows

POLISHED_CELLS = 20_000  # exact sums are slow, and a large table's noise dwarfs the gain
_HALF_BITS = 26


def correction(data: Compressed, rows: Rows, coefficients: Floats, whitening: Floats) -> Floats:
    X, y = rows.take(slice(None))
    e = y - data.mean[-1] - (X - data.mean[:-1]) @ coefficients
    # Powers of two bring each column near 1 without rounding, so that no product overflows.
    powers = np.frexp(data.magnitude[:-1])[1]
    products = [x * part[:, None] for x in _halves(np.ldexp(X, -powers)) for part in _halves(e)]
    pull = np.array([math.fsum(column) for column in np.vstack(products).T.tolist()])
    pull -= np.ldexp(data.mean[:-1], -powers) * math.fsum(e)
    step: Floats = whitening @ (pull @ np.ldexp(whitening, powers[:, None]))
    return step


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two parts with so few digits each that the product of any two parts is exact."""
    fractions, powers = np.frexp(values)
    high = np.ldexp(np.round(np.ldexp(fractions, _HALF_BITS)), powers - _HALF_BITS)
    return high, values - high
