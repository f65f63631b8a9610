"""The models as scikit-learn estimators."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from explorer.arrays import Floats
from explorer.messages import _, say
from explorer.model import long_tables
from explorer.model.descent import Descent, DivergenceError
from explorer.model.linalg.compress import check_weights
from explorer.model.losses import LOGISTIC, POISSON, SQUARED, Loss
from explorer.model.penalties import NO_PENALTY
from explorer.model.problem import Problem
from explorer.model.record import Outcome
from explorer.model.rows import ArrayRows
from explorer.model.scaling import Scaling
from explorer.model.settings import AUTO, Auto, Settings
from explorer.model.validation.scheme import LeaveOneOut


class _NotNumbers(ValueError, TypeError):
    """Bad data raises ValueError here, where scikit-learn expects a TypeError of some."""


@dataclass(eq=False, repr=False)
class _Regression(BaseEstimator):  # type: ignore[misc]
    """A linear model fitted by gradient descent. Bad settings or data raise ValueError.

    `alpha` is the learning rate; a penalty's strength is `lam`. A one-dimensional X is one feature.

    After `fit`: `theta_` (θ₀ first, in the scaled space), `intercept_` and `coef_` (in the data's
    own units), `costs_` (J at the start and after each epoch), `outcome_` ("converged",
    "unfinished" or "separated"), `lam_` (the λ used) and, where there were folds, the validated
    error: `cv_rmse_`, `cv_log_loss_` or `cv_deviance_`.
    """

    _loss: ClassVar[Loss]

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
        rows = _rows(X, self._coded(y), sample_weight)
        self.lam_, error = 0.0, None
        if not (settings == Settings(seed=settings.seed) and self._fit_long(rows)):
            error = self._fit(Problem.of(rows, settings, self._loss), settings)
        setattr(self, f"cv_{self._loss.judge.name}_", error and self._loss.judged(error))
        unscaled = self._scaling.unscale(self.theta_)
        self.intercept_: float = float(unscaled[0])
        self.coef_: Floats = unscaled[1:]
        return self

    def _fit(self, problem: Problem, settings: Settings) -> float | None:
        plan = problem.plan(settings)
        descent = Descent(plan)
        outcome = descent.finish()
        if outcome is Outcome.DIVERGED:
            raise DivergenceError(plan.rule.alpha, plan.alpha_limit)
        self._scaling, self.lam_, self.outcome_ = plan.bowl.scaling, plan.bowl.lam, outcome.value
        self.theta_: Floats = descent.history.latest[1].theta
        self.costs_: Floats = descent.history.costs
        return problem.validated_rmse(settings) if settings.validates else None

    def _fit_long(self, rows: ArrayRows) -> bool:
        """Whether the quick form of Newton's method suits these rows, and has fitted them."""
        enough = max(long_tables.FEWEST_ROWS, long_tables.ROWS_A_TERM * rows.X.shape[1])
        if self._loss.quadratic or len(rows) < enough:
            return False
        if found := long_tables.newton(rows, self._loss):
            (bias, *slopes), self.costs_, low, high = found
            self._scaling, self.outcome_ = (
                Scaling("minmax", low, high - low),
                Outcome.CONVERGED.value,
            )
            self.theta_ = np.append(bias + low @ slopes, (high - low) * slopes)
        return bool(found)

    def _coded(self, y: ArrayLike) -> Floats:
        values = _floats(y)
        if not (self._loss.quadratic or self._loss.allows(values).all()):
            raise ValueError(
                str(say("{model}: {need}.", model=self._loss.title, need=self._loss.need))
            )
        return values

    def _z(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "coef_", msg=_("Call fit before predict."))
        rows = self._checked(X, reset=False, ensure_min_samples=0)
        return self._scaling.predict(rows, self.theta_)

    def predict(self, X: ArrayLike) -> Any:
        return self._loss.predict(self._z(X))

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
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["start"] = start if isinstance(start, str) else (*_floats(start).ravel().tolist(),)
        values["shuffle"] = self.shuffle or self.method == "batch"  # no order changes a sum
        return Settings(**values)


class LinearRegression(RegressorMixin, _Regression):  # type: ignore[misc]
    __doc__ = _Regression.__doc__
    _loss = SQUARED


class PoissonRegression(RegressorMixin, _Regression):  # type: ignore[misc]
    """Poisson regression of counts, with the arguments and attributes of LinearRegression."""

    _loss = POISSON

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = True
        return tags


class LogisticRegression(ClassifierMixin, _Regression):  # type: ignore[misc]
    """Logistic regression, with the arguments and attributes of LinearRegression.

    It takes two classes. The later of `classes_` counts as 1.
    """

    _loss = LOGISTIC

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log odds."""
        return self._z(X)

    def predict_proba(self, X: ArrayLike) -> Floats:
        z = self._z(X)
        return LOGISTIC.predict(np.column_stack([-z, z]))

    def predict(self, X: ArrayLike) -> Any:
        positive = self._z(X) > 0
        return self.classes_[positive.astype(int)]

    def _coded(self, y: Any) -> Floats:
        # Sorting a million labels would take as long as a pass.
        self.classes_ = np.unique(y[[0, np.argmax(y != y[0])]])
        positive = y == self.classes_[-1]
        two = np.count_nonzero(positive) + np.count_nonzero(y == self.classes_[0]) == len(y)
        check_classification_targets(self.classes_ if two else y)
        if len(self.classes_) < 2:
            raise ValueError(_("The target has only one class, and two are needed."))
        if not two:
            raise ValueError("Only binary classification is supported.")  # scikit-learn's words
        return np.asarray(positive, dtype=np.float64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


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
