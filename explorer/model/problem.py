"""A training set, and all that settings ask to have worked out from it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.model.bowl import Bowl
from explorer.model.linalg.compress import Compressed, compress, merged
from explorer.model.linalg.least_squares import LeastSquares, solve
from explorer.model.losses.base import Loss
from explorer.model.losses.squared import SQUARED
from explorer.model.newton_path import NewtonPath
from explorer.model.objective import Objective
from explorer.model.optimum import Optimum, flat_theta
from explorer.model.penalties import NO_PENALTY, PENALTIES
from explorer.model.penalties.path import LAMBDA_RANGE, Path, lambda_grid
from explorer.model.penalties.ridge import Ridge
from explorer.model.penalties.ridge_path import Spectrum
from explorer.model.plan import Plan
from explorer.model.rows import Rows, blocks
from explorer.model.scaling import Scaling
from explorer.model.settings import AUTO, Settings
from explorer.model.validation.base import Validation, ValidationCurve
from explorer.model.validation.by_folds import ByFolds
from explorer.model.validation.by_refits import ByRefits
from explorer.model.validation.folds import Folds
from explorer.model.validation.learning_curve import LearningCurve, learning_curve
from explorer.model.validation.leave_one_out import ByLeverage
from explorer.model.validation.scheme import LEAVE_ONE_OUT, MAX_FOLDS, Dependence, Scheme
from explorer.progress import Progress, stage, unwatched

T = TypeVar("T")
_QUICK_TERMS = 400
_QUICK_PLAIN_TERMS, _QUICK_CELLS = 1_000, 500_000
_FOLD_WORK, _FEW_FOLDS = 3e9, 20  # folds × terms³, of a few seconds; and the folds always allowed
_STILL_FALLING = 1.0005  # the error at one λ over that at the next
_CLEARLY_LOWER = 1.05
_FURTHER_DECADES, _MOST_EXTENSIONS = 4, 6


class Problem:
    """Thread-safe cache of one training set's optima, λ paths and folds.

    `fit` is the least-squares fit to `working_rows`, which under squared error are the rows
    themselves. Errors and leverage come from those two, whatever the loss.
    """

    def __init__(
        self,
        rows: Rows,
        data: Compressed,
        loss: Loss = SQUARED,
        dependence: Dependence | None = None,
        fit: LeastSquares | None = None,
        progress: Progress = unwatched,
    ) -> None:
        self.rows, self.data, self.loss = rows, data, loss
        self.dependence = dependence or Dependence()
        self.working_rows, self.separation = rows, None
        if not loss.quadratic:
            optimum = Optimum.find(self._objective("zscore"), progress)
            self._lowest_cost = optimum.cost
            if separation := optimum.separation:  # there is no θ* to take the curvature at
                optimum = Optimum.from_theta(optimum.objective, flat_theta(optimum.objective))
            self.working_rows, self.separation, fit = optimum.rows, separation, optimum.fit
        self.fit = fit or solve(data, rows)
        self._narrow = len(data.centre) <= _QUICK_TERMS and loss.quadratic
        self._known: dict[object, Any] = {}
        self._bowls: WeakValueDictionary[object, Bowl] = WeakValueDictionary()
        self._folds: Folds | None = None  # the latest only: wide ones are large

    @staticmethod
    def of(rows: Rows, settings: Settings, loss: Loss = SQUARED) -> "Problem":
        """Compresses the rows in one pass, with the folds if these settings need them."""
        folds = None
        if settings.validates and settings.folds != LEAVE_ONE_OUT and loss.quadratic:
            scheme = Scheme.of(len(rows), settings.folds, settings.seed)
            _check_work(scheme.folds, rows.take(slice(1))[0].shape[1])
            folds = Folds.of(rows, scheme)
        problem = Problem(rows, merged(folds.parts) if folds else compress(rows), loss)
        problem._folds = folds
        return problem

    def plan(self, settings: Settings, progress: Progress = unwatched) -> Plan:
        """The first under a penalty can take long, as it may have λ to choose."""
        if conflict := settings.conflict:
            raise UserError(conflict)
        if settings.validates:
            self.scheme(settings)  # refused before the run, and not after it
        return Plan.of(self.bowl_for(settings, progress), settings)

    def is_quick(self, settings: Settings) -> bool:
        """Whether a plan takes no longer than a frame. After `prepare`, with few terms, it is."""
        if settings.conflict:
            return True
        if not self.loss.quadratic and len(self.rows) * len(self.data.centre) > _QUICK_CELLS:
            return False  # J at the start takes a pass
        if settings.penalty == NO_PENALTY:
            return len(self.data.centre) <= _QUICK_PLAIN_TERMS
        if self._readiness(settings) not in self._known:
            return False
        return self._narrow or (*self._readiness(settings)[:2], self.lam(settings)) in self._bowls

    def prepare(self, settings: Settings, progress: Progress) -> None:
        if settings.penalty == NO_PENALTY:
            return
        self.lam(settings, stage(progress, 0, 0.9))
        path = self.path(settings.scaling, settings.penalty)
        if self._narrow:
            path.slopes(path.grid, stage(progress, 0.9, 1))
        self._known[self._readiness(settings)] = True
        self._known[self._readiness(replace(settings, lam=1.0))] = True  # any λ that is given

    def lam(self, settings: Settings, progress: Progress = unwatched) -> float:
        if settings.penalty == NO_PENALTY:
            return 0.0
        if settings.lam != AUTO:
            return float(settings.lam)
        curve = self.curve(settings, progress)
        return float(curve.lams[curve.best])

    def bowl_for(self, settings: Settings, progress: Progress = unwatched) -> Bowl:
        lam = self.lam(settings, stage(progress, 0, 0.9))
        return self.bowl(settings.scaling, settings.penalty, lam, stage(progress, 0.9, 1))

    def bowl(
        self,
        scaling: str,
        penalty: str = NO_PENALTY,
        lam: float = 0.0,
        progress: Progress = unwatched,
    ) -> Bowl:
        plain = self._once(scaling, lambda: self._plain_bowl(scaling))
        if not lam:
            return plain
        if (bowl := self._bowls.get(key := (scaling, penalty, lam))) is None:
            objective = plain.cost.penalized(PENALTIES[penalty], lam)
            if self.loss.quadratic:
                path = self.path(scaling, penalty)
                path.slopes(np.array([lam]), progress)
                bowl = Bowl(Optimum(objective, self.rows, self.fit, path), plain)
            else:
                start = self.thetas(scaling, penalty, np.array([lam]), progress)[0]
                bowl = Bowl(Optimum.find(objective, stage(progress, 1, 1), start))
            self._bowls[key] = bowl
        return bowl

    def path(self, scaling: str, penalty: str) -> Path:
        """With no penalty it is ridge's, which at λ = 0 is least squares."""
        kind, scale = PENALTIES.get(penalty, Ridge), Scaling.fit(scaling, self.data).scale
        if self.loss.quadratic:
            return self._once((scaling, kind), lambda: kind.path(self.data, scale))
        return self._once((scaling, kind), lambda: NewtonPath(self.bowl(scaling).cost, kind))

    def thetas(
        self, scaling: str, penalty: str, lams: Floats, progress: Progress = unwatched
    ) -> Floats:
        """The exact θ at each λ."""
        if isinstance(path := self.path(scaling, penalty), NewtonPath):
            return path.thetas(lams, progress)
        return np.array([*map(self.bowl(scaling).optimum.with_bias, path.slopes(lams, progress))])

    def scheme(self, settings: Settings) -> Scheme:
        """Their folds, or the usual ten. Raises UserError for folds that cannot be had."""
        key = settings.folds, settings.seed
        scheme = self._once(
            key, lambda: Scheme.of(len(self.rows), *key, self.dependence, self._classes)
        )
        penalty = PENALTIES.get(_penalty_in_force(settings), Ridge)
        if scheme.leaves_one_out and scheme.labels is None:
            if penalty.path is Spectrum and self.loss.quadratic:
                return scheme
            # No formula gives the error of a row left out, so each row is a fold of its own.
            scheme = replace(scheme, folds=scheme.rows)
        _check_work(scheme.folds, len(self.data.centre) - 1)
        return scheme

    def validation(self, settings: Settings, progress: Progress = unwatched) -> Validation:
        name, scheme, rows = _penalty_in_force(settings), self.scheme(settings), self.rows
        if not self.loss.quadratic:
            return ByRefits(self.bowl(settings.scaling).optimum, scheme, PENALTIES.get(name, Ridge))
        path = self.path(settings.scaling, name)
        if scheme.leaves_one_out and scheme.labels is None and isinstance(path, Spectrum):
            return ByLeverage(rows, scheme, path)
        if (folds := self._folds) is None or folds.scheme != scheme:
            self._folds = folds = Folds.of(rows, scheme, progress)
        return ByFolds(rows, self.fit, folds, path.scale, PENALTIES.get(name, Ridge))

    def curve(self, settings: Settings, progress: Progress = unwatched) -> ValidationCurve:
        """The validated error at each λ of their penalty, whatever their own λ."""
        settings = replace(settings, lam=AUTO)

        def work() -> ValidationCurve:
            validation = self.validation(settings, stage(progress, 0, 0.3))
            grid = np.zeros(1) if settings.penalty == NO_PENALTY else self.path(*key[:2]).grid
            curve = validation.curve(grid, stage(progress, 0.3, 1))
            plain = self._least_squares_mse(settings, curve, stage(progress, 1, 1))
            for _ in range(0 if self.separation else _MOST_EXTENSIONS):  # then it may never stop
                low, mse = curve.lams[-1] / 10.0**_FURTHER_DECADES, curve.mse
                falling = curve.best == len(mse) - 1 > 0 and mse[-2] > _STILL_FALLING * mse[-1]
                if not (falling or mse.min() > _CLEARLY_LOWER * plain) or low < LAMBDA_RANGE[0]:
                    break
                lams = lambda_grid(curve.lams[-1], low, max(4, len(grid) // 4))[1:]
                more = validation.curve(lams, stage(progress, 1, 1))
                squares = np.hstack([curve.squares, more.squares])
                curve = ValidationCurve(np.append(curve.lams, lams), squares, curve.weights)
            return curve

        key = settings.scaling, settings.penalty, self.scheme(settings)
        return self._once(key, work)

    def _least_squares_mse(
        self, settings: Settings, curve: ValidationCurve, progress: Progress
    ) -> float:
        """What a smaller λ would lead to, past any plateau; infinite where that is unknown."""
        if len(curve.lams) == 1 or not self._narrow or self.fit.freedom <= 0:
            return math.inf
        plain = self.validation(replace(settings, lam=0.0)).curve(np.zeros(1), progress)
        same_rows = math.isclose(plain.weights.sum(), curve.weights.sum())
        return float(plain.mse[0]) if same_rows else math.inf

    def validated_rmse(self, settings: Settings) -> float | None:
        """The exact answer's, at their λ. With K folds it needs no pass over the rows."""
        if settings.lam == AUTO:
            rmse = self.curve(settings).rmse.min()
        else:
            rmse = self.validation(settings).curve(np.array([settings.lam])).rmse[0]
        return float(rmse) if math.isfinite(rmse) else None

    def learning_curve(self, settings: Settings, progress: Progress = unwatched) -> LearningCurve:
        """The errors by number of rows, at their λ. Leave-one-out gives way to ten folds."""
        lam = self.lam(settings, stage(progress, 0, 0.1))
        folds = None if settings.folds == LEAVE_ONE_OUT else settings.folds
        validation = self.validation(replace(settings, folds=folds), stage(progress, 0.1, 0.3))
        assert isinstance(validation, ByFolds)
        return learning_curve(validation, lam, stage(progress, 0.3, 1))

    @cached_property
    def flat_cost(self) -> float:
        """J of predicting the mean for every row."""
        objective = self._objective("zscore")
        return objective(flat_theta(objective))

    @property
    def _classes(self) -> Floats | None:
        if not self.loss.classes:
            return None
        return np.concatenate([self.rows.take(which)[1] for which in blocks(len(self.rows))])

    def _objective(self, scaling: str) -> Objective:
        return Objective.of(self.loss, self.rows, self.data, Scaling.fit(scaling, self.data))

    def _plain_bowl(self, scaling: str) -> Bowl:
        optimum = Optimum(self._objective(scaling), self.working_rows, self.fit)
        if not self.loss.quadratic:  # J* takes a pass, and no scaling changes it
            optimum.separation, optimum.cost = self.separation, self._lowest_cost
        return Bowl(optimum)

    def _readiness(self, settings: Settings) -> tuple[object, ...]:
        choice = (settings.folds, settings.seed) if settings.lam == AUTO else None
        return settings.scaling, settings.penalty, choice, "ready"

    def _once(self, key: object, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known.setdefault(key, work())
        known: T = self._known[key]
        return known


def _penalty_in_force(settings: Settings) -> str:
    return settings.penalty if settings.lam else NO_PENALTY


def _check_work(folds: int, terms: int) -> None:
    if folds > (most := int(min(MAX_FOLDS, max(_FEW_FOLDS, _FOLD_WORK / terms**3)))):
        raise UserError(
            say(
                "That takes {folds} fits, and a model of this size can have {most}. Use 10 folds.",
                folds=folds,
                most=most,
            )
        )
