"""The model as a scikit-learn regressor."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from explorer.arrays import Floats
from explorer.messages import _
from explorer.model.descent import Descent, DivergenceError
from explorer.model.linalg.compress import check_weights
from explorer.model.penalties import NO_PENALTY
from explorer.model.problem import Problem
from explorer.model.record import Outcome
from explorer.model.rows import ArrayRows
from explorer.model.settings import AUTO, Auto, Settings
from explorer.model.validation.scheme import LeaveOneOut


class _NotNumbers(ValueError, TypeError):
    """Bad data raises ValueError here, where scikit-learn expects a TypeError of some."""


@dataclass(eq=False, repr=False)
class LinearRegression(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Linear regression by gradient descent. Bad settings or data raise ValueError.

    `alpha` is the learning rate; a penalty's strength is `lam`. A one-dimensional X is one feature.

    After `fit`: `theta_` (θ₀ first, in the scaled space), `intercept_` and `coef_` (in the data's
    own units), `costs_` (J at the start and after each epoch), `outcome_` ("converged" or
    "unfinished"), `lam_` (the λ used) and `cv_rmse_` (None unless there were folds).
    """

    alpha: float | Auto = AUTO
    epochs: int | Auto = AUTO
    scaling: str = "minmax"
    start: str | ArrayLike = "random"
    seed: int = 0
    method: str = "batch"
    batch_size: int | None = None
    momentum: float | Auto = 0.0
    shuffle: bool = True
    decay: float | Auto = 0.0
    optimizer: str = AUTO
    penalty: str = NO_PENALTY
    lam: float | Auto = AUTO
    folds: int | LeaveOneOut | None = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        settings = self._settings()
        # The one pass over the rows finds NaN, so another is saved here.
        X, y = self._checked(X, y, ensure_min_samples=2, ensure_all_finite=False)
        problem = Problem.of(_rows(X, _floats(y), sample_weight), settings)
        plan = problem.plan(settings)
        descent = Descent(plan)
        outcome = descent.finish()
        if outcome is Outcome.DIVERGED:
            raise DivergenceError(plan.rule.alpha, plan.alpha_limit)
        self._scaling = plan.bowl.scaling
        self.theta_: Floats = descent.history.latest[1].theta
        unscaled = self._scaling.unscale(self.theta_)
        self.intercept_: float = float(unscaled[0])
        self.coef_: Floats = unscaled[1:]
        self.costs_: Floats = descent.history.costs
        self.outcome_: str = outcome.value
        self.lam_: float = plan.bowl.lam
        self.cv_rmse_ = problem.validated_rmse(settings) if settings.validates else None
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "coef_", msg=_("Call fit before predict."))
        rows = self._checked(X, reset=False, ensure_min_samples=0)
        return self._scaling.predict(rows, self.theta_)

    def _checked(self, X: Any, *y: Any, reset: bool = True, **checks: Any) -> Any:
        unnamed = len({isinstance(name, str) for name in getattr(X, "columns", ())}) > 1
        try:
            if unnamed or isinstance(X, np.matrix) or not hasattr(X, "shape"):
                X = np.asarray(X)
            if len(X.shape) == 1 and (reset or self.n_features_in_ == 1):
                X = np.asarray(X)[:, None]
            return validate_data(self, X, *y, reset=reset, dtype=np.float64, **checks)
        except TypeError as error:
            raise _NotNumbers(error) from error

    def _settings(self) -> Settings:
        start = self.start
        values = {field.name: getattr(self, field.name) for field in fields(LinearRegression)}
        values["start"] = start if isinstance(start, str) else (*_floats(start).ravel().tolist(),)
        values["shuffle"] = self.shuffle or self.method == "batch"  # no order changes a sum
        return Settings(**values)


def _rows(X: Floats, y: Floats, sample_weight: ArrayLike | None) -> ArrayRows:
    """Leaves out the rows of weight 0."""
    if sample_weight is None:
        return ArrayRows(X, y)
    w = _floats(sample_weight)
    if w.shape not in ((), y.shape):
        raise ValueError(_("sample_weight must have one number for each row."))
    check_weights(w := np.broadcast_to(w, y.shape))
    if np.count_nonzero(w) < 2:
        raise ValueError(_("A fit needs at least 2 rows whose weight is not zero."))
    return ArrayRows(X, y, w) if w.all() else ArrayRows(X[w > 0], y[w > 0], w[w > 0])


def _floats(values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise _NotNumbers(_("X, y and start must be arrays of numbers.")) from error
