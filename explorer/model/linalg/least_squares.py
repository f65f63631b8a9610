"""The least-squares fit in the data's own units, which no scaling changes."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import UserError, say
from explorer.model.linalg.compress import Compressed, length
from explorer.model.linalg.factoring import (
    back_substitute,
    pivots,
    singular_values,
    triangular_factor,
)
from explorer.model.rows import Rows

RANK_TOLERANCE = 1e-12  # NIST's full-rank Filip has 6e-10; true duplicates under 3e-14
_FAINTEST = 1e-10  # the least that a column which varies counts for, however large its offset
_TARGET_RANGE = 1e-140, 1e140  # J squares the target, with room for a rise before a run stops
_STEEPEST_SLOPE = 1e306


@dataclass(frozen=True, eq=False)
class Ties:
    """Linear equations that every fitted row meets. A row that breaks one is unsupported."""

    factors: Floats  # a row for each term, a column for each equation
    values: Floats
    slack: Floats

    @np.errstate(over="ignore", invalid="ignore")
    def broken(self, X: Floats) -> Flags:
        """A row for each row of X, a column for each equation."""
        broken: Flags = np.abs(X @ self.factors - self.values) > self.slack
        return broken


@dataclass(frozen=True, eq=False)
class LeastSquares:
    data: Compressed
    coefficients: Floats  # one optimum; adding any mix of `idle` columns gives the others
    idle: Floats  # d × k: changes of the coefficients that change no prediction
    whitening: Floats  # d × rank: W with WWᵀ = (XᵀX)⁻¹ for the centred, independent columns
    rmse: float
    known_variance: bool = False  # working rows' weights are the inverse of their variances

    @property
    def rank(self) -> int:
        """How many features carry information of their own."""
        return int(self.whitening.shape[1])

    @property
    def parameters(self) -> int:
        return self.rank + (not self.data.through_origin)

    @property
    def freedom(self) -> int:
        """The residual degrees of freedom."""
        return self.data.count - self.parameters

    @property
    def intercept(self) -> float:
        return float(self.data.pivot[-1] - self.data.pivot[:-1] @ self.coefficients)

    @property
    def is_exact(self) -> bool:
        """Whether only rounding is left of the errors."""
        data = self.data
        rounding = 1e-14 * data.magnitude[-1] + 1e-12 * data.deviation[-1]
        return not self.known_variance and bool(self.rmse <= rounding)

    @cached_property
    def spread(self) -> Floats:
        """Each coefficient's standard error, for errors of standard deviation 1."""
        return length(self.whitening.T)

    @property
    def collinear(self) -> Flags:
        involved: Flags = np.count_nonzero(self.idle, axis=1) > 0
        return involved

    @property
    def identified(self) -> Flags:
        """Which estimates have a single value, intercept first."""
        # Collinear columns leave the intercept open only if one is another plus a constant.
        data, idle = self.data, self.idle
        anchored = np.abs(data.pivot[:-1] @ idle) <= 1e-9 * (data.magnitude[:-1] @ np.abs(idle))
        return np.append(
            anchored.all() and not data.through_origin, data.varies[:-1] & ~self.collinear
        )

    @cached_property
    def ties(self) -> Ties:
        """One for each constant term, and one for each term that repeats others."""
        data = self.data
        constant = np.arange(len(self.idle))[:, None] == np.flatnonzero(~data.varies[:-1])
        factors = np.hstack([constant, self.idle / np.abs(self.idle).max(axis=0)])
        slack = (1e-6 * data.deviation[:-1] + 1e-10 * data.magnitude[:-1]) @ np.abs(factors)
        return Ties(factors, data.pivot[:-1] @ factors, slack)

    def supports(self, X: Floats) -> Flags:
        """Whether each row's terms lie in the span of the fitted rows."""
        return np.asarray(~self.ties.broken(X).any(axis=1))

    def errors(self, X: Floats, y: Floats) -> Floats:
        errors: Floats = y - self.data.pivot[-1] - (X - self.data.pivot[:-1]) @ self.coefficients
        return errors

    def whitened(self, X: Floats, w: Floats | None = None) -> Floats:
        """These rows of Z, whose ZZᵀ is the hat matrix. Its first column stands for the bias."""
        Z = np.empty((len(X), self.rank + 1), order="F")
        Z[:, 0] = 0.0 if self.data.through_origin else self.data.weight**-0.5
        np.matmul(self.whitening.T, (X - self.data.pivot[:-1]).T, out=Z[:, 1:].T)
        return Z if w is None else Z * np.sqrt(w)[:, None]

    def weighed(self, errors: Floats, w: Floats | None) -> Floats:
        """These errors as they would be in rows of average weight."""
        return errors if w is None else errors * np.sqrt(w * (self.data.count / self.data.weight))


def solve(data: Compressed, rows: Rows | None = None) -> LeastSquares:
    """Solves on R. Given the rows, it polishes a small table's answer to its last digits."""
    _check_units(data)
    live = np.flatnonzero(data.varies[:-1])
    lengths = data.deviation[:-1] * np.sqrt(data.weight)
    # Against uncentred lengths, rounding in the file's own digits counts as no information.
    share = np.maximum(data.deviation[live] / data.magnitude[live], _FAINTEST)
    relative = data.centred[:, live] / lengths[live] * share
    rank = int(np.count_nonzero(singular_values(relative) > RANK_TOLERANCE))
    if rank < len(live):
        live = live[pivots(relative)]
    basis, redundant = live[:rank], live[rank:]

    columns = np.column_stack([data.centred[:, live] / lengths[live], data.centred[:, -1]])
    T = triangular_factor(columns)
    solved = back_substitute(T[:rank, :rank], np.hstack([T[:rank, rank:], np.eye(rank)]))
    mixes, slopes, inverse = np.split(solved, [len(redundant), len(redundant) + 1], axis=1)

    features = len(lengths)
    coefficients = np.zeros(features)
    coefficients[basis] = slopes[:, 0] / lengths[basis]
    noise = 1e-9 + 1e-14 * data.magnitude[redundant] / data.deviation[redundant]
    idle = np.zeros((features, len(redundant)))
    idle[basis] = np.where(np.abs(mixes) > noise, -mixes, 0.0) / lengths[basis, None]
    idle[redundant, np.arange(len(redundant))] = 1.0 / lengths[redundant]
    whitening = np.zeros((features, rank))
    whitening[basis] = inverse / lengths[basis, None]
    if rows is not None and data.count * features <= POLISHED_CELLS:
        coefficients += _correction(data, rows, coefficients, whitening)
    rmse = float(length(T[rank:, -1]) / np.sqrt(data.weight))
    return LeastSquares(data, coefficients, idle, whitening, rmse)


def _check_units(data: Compressed) -> None:
    smallest, largest = _TARGET_RANGE
    size = float(data.magnitude[-1])
    if size > largest or 0 < size < smallest:
        raise UserError(
            say(
                "The target's values are near {size}, and the cost J, which squares them, cannot "
                "be computed. Use units that bring them between {smallest} and {largest}.",
                size=size,
                smallest=smallest,
                largest=largest,
            )
        )
    narrowest = float(data.deviation[:-1][data.varies[:-1]].min(initial=np.inf))
    if max(size, 1.0) / narrowest > _STEEPEST_SLOPE:
        raise UserError(
            say(
                "A feature varies by only {spread}, so its coefficient is too large to compute. "
                "Use smaller units for it.",
                spread=narrowest,
            )
        )


POLISHED_CELLS = 20_000  # exact sums are slow, and a large table's noise dwarfs the gain
_HALF_BITS = 26


def _correction(data: Compressed, rows: Rows, coefficients: Floats, whitening: Floats) -> Floats:
    """One step of iterative refinement, with Xᵀe summed exactly."""
    X, y = rows.take(slice(None))
    e = y - data.pivot[-1] - (X - data.pivot[:-1]) @ coefficients
    if (w := rows.weights(slice(None))) is not None:
        e *= w
    # Powers of two bring each column near 1 without rounding, so that no product overflows.
    powers = np.frexp(data.magnitude[:-1])[1]
    products = [x * part[:, None] for x in _halves(np.ldexp(X, -powers)) for part in _halves(e)]
    pull = np.array([math.fsum(column) for column in np.vstack(products).T.tolist()])
    pull -= np.ldexp(data.pivot[:-1], -powers) * math.fsum(e)
    step: Floats = whitening @ (pull @ np.ldexp(whitening, powers[:, None]))
    return step


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two parts with so few digits each that the product of any two parts is exact."""
    fractions, powers = np.frexp(values)
    high = np.ldexp(np.round(np.ldexp(fractions, _HALF_BITS)), powers - _HALF_BITS)
    return high, values - high
