"""The public face of the model, in the manner of scikit-learn."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.model.bowl import Bowl
from explorer.model.compress import compress
from explorer.model.descent import Descent, Outcome
from explorer.model.least_squares import solve
from explorer.model.optimizers import PLAIN
from explorer.model.plan import Plan
from explorer.model.rows import ArrayRows
from explorer.model.scaling import Scaling
from explorer.model.settings import AUTO, Auto, Settings


class DivergenceError(ValueError):
    """α was past the stable limit, which `alpha_limit` holds.

    An adaptive optimizer has no limit (None), and diverges only where its steps make J overflow.
    """

    def __init__(self, alpha: float, alpha_limit: float | None) -> None:
        super().__init__(alpha, alpha_limit)
        self.alpha = alpha
        self.alpha_limit = alpha_limit

    def __str__(self) -> str:
        if self.alpha_limit is None:
            return str(
                say(
                    "The descent diverged: steps of α = {alpha} made J too large to compute. "
                    "Use a smaller α, or “auto”.",
                    alpha=self.alpha,
                )
            )
        return str(
            say(
                "The descent diverged: α = {alpha} is past the stable limit of {limit}. "
                "Use a smaller α, or “auto”.",
                alpha=self.alpha,
                limit=self.alpha_limit,
            )
        )


@dataclass(eq=False)
class LinearRegression:
    """Least squares by gradient descent. Bad settings or data raise ValueError.

    After `fit`: `theta_` (θ₀ first, in the scaled space), `intercept_` and `coef_` (in the data's
    own units), `costs_` (J at the start and after each epoch) and `outcome_` ("converged" or
    "unfinished").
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
    optimizer: str = PLAIN

    def __post_init__(self) -> None:
        self._scaling: Scaling | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        settings = self._settings()
        rows = _rows(X, y)
        data = compress(rows)
        plan = Plan(Bowl(data, solve(data, rows), settings.scaling), rows, settings)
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
        return self

    def predict(self, X: ArrayLike) -> Floats:
        if self._scaling is None:
            raise UserError(say("Call fit before predict."))
        rows = _matrix(X)
        if rows.shape[1] != len(self.coef_):
            raise UserError(
                say(
                    "X has {given} columns, but the model was fitted on {needed}.",
                    given=rows.shape[1],
                    needed=len(self.coef_),
                )
            )
        if not np.isfinite(rows).all():
            raise UserError(say("The data holds NaN or infinity. Remove those rows."))
        return self._scaling.predict(rows, self.theta_)

    def _settings(self) -> Settings:
        start = self.start
        return Settings(
            scaling=self.scaling,
            alpha=self.alpha,
            epochs=self.epochs,
            start=start if isinstance(start, str) else tuple(_floats(start).ravel().tolist()),
            seed=self.seed,
            method=self.method,
            batch_size=self.batch_size,
            momentum=self.momentum,
            shuffle=self.shuffle or self.method == "batch",  # no order changes a sum
            decay=self.decay,
            optimizer=self.optimizer,
        )


def _floats(values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise UserError(say("X, y and start must be arrays of numbers.")) from error


def _matrix(values: ArrayLike) -> Floats:
    X = _floats(values)
    X = X[:, None] if X.ndim == 1 else X
    if X.ndim != 2 or not X.shape[1]:
        raise UserError(say("X must have a row for each case and a column for each feature."))
    return X


def _rows(features: ArrayLike, target: ArrayLike) -> ArrayRows:
    X, y = _matrix(features), _floats(target)
    if y.shape not in {(len(X),), (len(X), 1)}:
        raise UserError(say("y must have one value for each of the {rows} rows of X.", rows=len(X)))
    if len(X) < 2:
        raise UserError(say("A fit needs at least 2 rows."))
    return ArrayRows(X, y.ravel())
