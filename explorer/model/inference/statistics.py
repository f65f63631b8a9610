"""Standard errors, tests and intervals of a least-squares fit."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import length
from explorer.model.linalg.least_squares import LeastSquares

CONFIDENCE = 0.95
_NORMAL = 10**12  # degrees of freedom that make t the normal distribution


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """What a prediction interval needs of the training rows. A new row has average weight."""

    count: int
    freedom: int
    residual_deviation: float
    means: Floats
    whitening: Floats
    through_origin: bool = False

    @staticmethod
    def of(fit: LeastSquares) -> "Uncertainty | None":
        """None where the parameters use up all the rows."""
        data = fit.data
        if fit.known_variance:
            freedom, deviation = _NORMAL, math.sqrt(data.count / data.weight)
        elif (freedom := fit.freedom) > 0:
            deviation = fit.rmse * math.sqrt(data.count / freedom)
        else:
            return None
        whitening = fit.whitening * math.sqrt(data.weight / data.count)
        return Uncertainty(
            data.count, freedom, deviation, data.pivot[:-1], whitening, data.through_origin
        )

    @property
    def critical_t(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, (1 + CONFIDENCE) / 2))

    @property
    def least_leverage(self) -> float:
        return 0.0 if self.through_origin else 1 / self.count

    def error_of_mean(self, X: Floats) -> Floats:
        """The standard error of the fitted value at each row."""
        leverage = length(((X - self.means) @ self.whitening).T)
        errors: Floats = self.residual_deviation * np.hypot(self.least_leverage**0.5, leverage)
        return errors

    def margin(self, X: Floats) -> Floats:
        """Half the width of the interval in which a new case at each row should fall."""
        return self.critical_t * np.hypot(self.residual_deviation, self.error_of_mean(X))


@dataclass(frozen=True, eq=False)
class Inference:
    """Intervals and tests. Each vector has the intercept first, and NaN where undefined."""

    margins: Floats  # half the width of each confidence interval
    p_values: Floats
    inflation: Floats
    adjusted_r2: float | None


def standard_errors(fit: LeastSquares) -> Floats:
    """The ordinary ones, intercept first; NaN where undefined."""
    if (sure := Uncertainty.of(fit)) is None:
        return np.full(len(fit.coefficients) + 1, np.nan)
    at_origin = sure.error_of_mean(np.zeros((1, len(fit.spread))))
    slopes = sure.residual_deviation * length(sure.whitening.T)
    return np.where(fit.identified, np.append(at_origin, slopes), np.nan)


def infer(fit: LeastSquares, estimates: Floats, errors: Floats) -> Inference:
    """Tests the optimum, in the data's own units, by these standard errors."""
    from scipy.special import stdtr

    data, undefined = fit.data, np.full(len(estimates), np.nan)
    inflation = (fit.spread * data.deviation[:-1]) ** 2 * data.weight
    inflation = np.append(np.nan, np.where(fit.identified[1:], inflation, np.nan))
    if (sure := Uncertainty.of(fit)) is None:
        return Inference(undefined, undefined, inflation, None)
    with np.errstate(divide="ignore", invalid="ignore"):
        p_values = undefined if fit.is_exact else 2 * stdtr(sure.freedom, -abs(estimates / errors))
    adjusted = None
    if data.varies[-1] and not fit.known_variance:
        adjusted = 1 - (fit.rmse / data.deviation[-1]) ** 2 * (fit.freedom + fit.rank) / fit.freedom
    return Inference(sure.critical_t * errors, p_values, inflation, adjusted)


@dataclass(frozen=True)
class WholeFit:
    """The F test and the AIC of a fit that leaves errors to measure."""

    f: float | None  # against the intercept alone; None where no term varies
    f_p_value: float | None
    aic: float  # −2 log-likelihood + 2 × parameters, as statsmodels counts them: σ is not one

    @staticmethod
    def of(fit: LeastSquares, w: Floats | None = None) -> "WholeFit | None":
        from scipy.special import fdtrc

        data = fit.data
        if fit.freedom <= 0 or fit.is_exact:
            return None
        aic = data.count * (math.log(2 * math.pi) + 2 * math.log(fit.rmse) + 1) + 2 * fit.parameters
        aic -= 0.0 if w is None else float(np.log(w / w.mean()).sum())
        if not fit.rank:
            return WholeFit(None, None, aic)
        explained = float(length(data.centred[:, :-1] @ fit.coefficients)) / math.sqrt(data.weight)
        f = (explained / fit.rmse) ** 2 * fit.freedom / fit.rank
        return WholeFit(f, float(fdtrc(fit.rank, fit.freedom, f)), aic)


@dataclass(frozen=True)
class JointTest:
    """Of whether several coefficients are all 0. For least squares it is the F test of ANOVA."""

    f: float  # or χ² / `count`, where the variance is known
    count: int
    p_value: float

    @staticmethod
    def of(fit: LeastSquares, places: list[int]) -> "JointTest | None":
        """Only those mixes of them count that the other terms cannot stand in for."""
        from scipy.linalg import lstsq, null_space
        from scipy.special import chdtrc, fdtrc

        own = [place for place in places if fit.data.varies[place]]
        if (sure := Uncertainty.of(fit)) is None or fit.is_exact or not own:
            return None
        sizes = fit.data.deviation[own, None]
        W, b = sure.whitening[own] * sizes, fit.coefficients[own] * sizes[:, 0]
        if fit.collinear[own].any():
            mixes = null_space((fit.idle[own] * sizes).T, 1e-9).T
            W, b = mixes @ W, mixes @ b
        if not (count := len(b)):
            return None
        shortest = lstsq(W, b / sure.residual_deviation, lapack_driver="gelsy")[0]
        wald = float(shortest @ shortest)  # bᵀ(WWᵀ)⁻¹b, without squaring W
        p = chdtrc(count, wald) if fit.known_variance else fdtrc(count, sure.freedom, wald / count)
        return JointTest(wald / count, count, float(p))
