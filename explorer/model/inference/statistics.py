"""How sure the exact optimum is: the textbook statistics of ordinary least squares."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.model.linalg.compress import Compressed, length
from explorer.model.linalg.least_squares import LeastSquares

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """All that a prediction interval needs of the training rows."""

    count: int
    freedom: int
    residual_deviation: float
    means: Floats
    whitening: Floats

    @staticmethod
    def of(data: Compressed, exact: LeastSquares) -> "Uncertainty | None":
        """None where the parameters use up all the rows."""
        freedom = data.count - exact.rank - 1
        if freedom <= 0:
            return None
        deviation = exact.rmse * float(np.sqrt(data.count / freedom))
        return Uncertainty(data.count, freedom, deviation, data.mean[:-1], exact.whitening)

    @property
    def critical_t(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, (1 + CONFIDENCE) / 2))

    def error_of_mean(self, X: Floats) -> Floats:
        """The standard error of the fitted value at each row."""
        leverage = length(((X - self.means) @ self.whitening).T)
        errors: Floats = self.residual_deviation * np.hypot(self.count**-0.5, leverage)
        return errors

    def margin(self, X: Floats) -> Floats:
        """Half the width of the interval in which a new case at each row should fall."""
        return self.critical_t * np.hypot(self.residual_deviation, self.error_of_mean(X))


@dataclass(frozen=True, eq=False)
class Inference:
    """Each vector has the intercept first, and NaN where a figure is undefined."""

    std_errors: Floats
    margins: Floats  # half the width of each confidence interval
    p_values: Floats
    inflation: Floats
    adjusted_r2: float | None


def infer(data: Compressed, exact: LeastSquares, estimates: Floats) -> Inference:
    """`estimates` is the optimum in the data's own units, intercept first."""
    from scipy.special import stdtr

    known = identified(data, exact)
    spread = exact.spread
    inflation = (spread * data.deviation[:-1]) ** 2 * data.count
    inflation = np.append(np.nan, np.where(known[1:], inflation, np.nan))
    undefined = np.full(len(estimates), np.nan)
    sure = Uncertainty.of(data, exact)
    if sure is None:
        return Inference(undefined, undefined, undefined, inflation, None)

    at_origin = sure.error_of_mean(np.zeros((1, len(spread))))
    errors = np.where(known, np.append(at_origin, sure.residual_deviation * spread), np.nan)
    p_values = undefined
    if not fits_exactly(data, exact):
        p_values = 2 * stdtr(sure.freedom, -np.abs(estimates / errors))
    adjusted = None
    if data.varies[-1]:
        adjusted = 1 - (exact.rmse / data.deviation[-1]) ** 2 * (data.count - 1) / sure.freedom
    return Inference(errors, sure.critical_t * errors, p_values, inflation, adjusted)


def identified(data: Compressed, exact: LeastSquares) -> Flags:
    """Which estimates have a single value, intercept first."""
    # Collinear columns leave the intercept open only if one is another plus a constant.
    means = data.mean[:-1]
    anchored = np.abs(means @ exact.idle) <= 1e-9 * (data.magnitude[:-1] @ np.abs(exact.idle))
    return np.append(anchored.all(), data.varies[:-1] & ~exact.collinear)


@dataclass(frozen=True)
class WholeFit:
    """Of the model as a whole, where it leaves errors to measure."""

    f: float | None  # against the intercept alone; None where no term varies
    f_p_value: float | None
    aic: float  # −2 log-likelihood + 2 × parameters, as statsmodels counts them: σ is not one

    @staticmethod
    def of(data: Compressed, exact: LeastSquares) -> "WholeFit | None":
        from scipy.special import fdtrc

        sure = Uncertainty.of(data, exact)
        if sure is None or fits_exactly(data, exact):
            return None
        aic = data.count * (math.log(2 * math.pi) + 2 * math.log(exact.rmse) + 1)
        aic += 2 * (exact.rank + 1)
        if not exact.rank:
            return WholeFit(None, None, aic)
        explained = float(length(data.centred[:, :-1] @ exact.coefficients))
        f = (explained / sure.residual_deviation) ** 2 / exact.rank
        return WholeFit(f, float(fdtrc(exact.rank, sure.freedom, f)), aic)


def fits_exactly(data: Compressed, exact: LeastSquares) -> bool:
    """Whether only rounding is left of the errors."""
    return bool(exact.rmse <= 1e-14 * data.magnitude[-1])
