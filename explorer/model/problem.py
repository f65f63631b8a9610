"""The training rows, and all that settings ask to have worked out from them, each thing once."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from explorer.messages import UserError, say
from explorer.model.linalg.compress import Compressed, compress, merged
from explorer.model.linalg.least_squares import LeastSquares, solve
from explorer.model.optimum import Bowl, PenalizedBowl
from explorer.model.penalties import NO_PENALTY, PENALTIES
from explorer.model.penalties.path import Path
from explorer.model.penalties.ridge import Ridge
from explorer.model.penalties.ridge_path import Spectrum
from explorer.model.plan import Plan
from explorer.model.rows import Rows
from explorer.model.settings import AUTO, Settings
from explorer.model.validation.base import Validation, ValidationCurve
from explorer.model.validation.by_folds import ByFolds
from explorer.model.validation.folds import Folds
from explorer.model.validation.learning_curve import Growth, growth
from explorer.model.validation.leave_one_out import ByLeverage
from explorer.model.validation.scheme import LEAVE_ONE_OUT, MAX_FOLDS, Scheme
from explorer.progress import Progress, stage, unwatched

T = TypeVar("T")
_QUICK_TERMS = 400
_QUICK_PLAIN_TERMS = 1_000


class Problem:
    """Any thread may ask. What takes a `progress` may be long the first time, and quick after."""

    def __init__(
        self, rows: Rows, data: Compressed, exact: LeastSquares, forward: bool = False
    ) -> None:
        self.rows, self.data, self.exact = rows, data, exact
        self.forward = forward  # whether the rows are in order of time, and folds must respect it
        self._narrow = len(data.centre) <= _QUICK_TERMS
        self._known: dict[object, Any] = {}
        self._bowls: WeakValueDictionary[object, Bowl] = WeakValueDictionary()
        self._folds: Folds | None = None  # the latest only: wide ones are large

    @staticmethod
    def of(rows: Rows, settings: Settings) -> "Problem":
        """In one pass over the rows, with the folds if these settings need them."""
        folds = None
        if settings.validates and settings.folds != LEAVE_ONE_OUT:
            folds = Folds.of(rows, Scheme.of(len(rows), settings.folds, False, settings.seed))
        data = merged(folds.parts) if folds else compress(rows)
        problem = Problem(rows, data, solve(data, rows))
        problem._folds = folds
        return problem

    def plan(self, settings: Settings, progress: Progress = unwatched) -> Plan:
        if conflict := settings.conflict:
            raise UserError(conflict)
        if settings.validates:
            self._scheme_for(settings)  # refused before the run, and not after it
        lam = self.lam(settings, stage(progress, 0, 0.9))
        bowl = self.bowl(settings.scaling, settings.penalty, lam, stage(progress, 0.9, 1))
        return Plan(bowl, self.rows, settings)

    def is_quick(self, settings: Settings) -> bool:
        """Whether a plan takes no longer than a frame. After `prepare`, with few terms, it is."""
        if settings.conflict:
            return True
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

    def bowl(
        self,
        scaling: str,
        penalty: str = NO_PENALTY,
        lam: float = 0.0,
        progress: Progress = unwatched,
    ) -> Bowl:
        plain = self._once(scaling, lambda: Bowl(self.data, self.exact, scaling))
        if not lam:
            return plain
        if (bowl := self._bowls.get(key := (scaling, penalty, lam))) is None:
            path = self.path(scaling, penalty)
            path.slopes(np.array([lam]), progress)
            bowl = self._bowls[key] = PenalizedBowl(plain, PENALTIES[penalty], lam, path)
        return bowl

    def path(self, scaling: str, penalty: str) -> Path:
        kind, scale = PENALTIES.get(penalty, Ridge), self.bowl(scaling).scaling.scale
        return self._once((scaling, kind), lambda: kind.path(self.data, scale))

    def scheme(self, settings: Settings) -> Scheme:
        return Scheme.of(len(self.rows), settings.folds, self.forward, settings.seed)

    def folds(self, scheme: Scheme, progress: Progress = unwatched) -> Folds:
        if (folds := self._folds) is None or folds.scheme != scheme:
            self._folds = folds = Folds.of(self.rows, scheme, progress)
        return folds

    def validation(self, settings: Settings, progress: Progress = unwatched) -> Validation:
        """Of their scaling, penalty and folds; with no folds given, of the usual ten."""
        name, scheme = _penalty_in_force(settings), self._scheme_for(settings)
        path = self.path(settings.scaling, name)
        if scheme.leaves_one_out and isinstance(path, Spectrum):
            return ByLeverage(self.rows, scheme, path)
        penalty = PENALTIES.get(name, Ridge)  # which at λ = 0 is least squares
        return ByFolds(self.rows, self.folds(scheme, progress), path.scale, penalty)

    def curve(self, settings: Settings, progress: Progress = unwatched) -> ValidationCurve:
        """Over the grid of their penalty, whatever their own λ. With no penalty, at λ = 0."""
        settings = replace(settings, lam=AUTO)

        def work() -> ValidationCurve:
            validation = self.validation(settings, stage(progress, 0, 0.3))
            plain, path = settings.penalty == NO_PENALTY, self.path(*key[:2])
            return validation.curve(np.zeros(1) if plain else path.grid, stage(progress, 0.3, 1))

        key = settings.scaling, settings.penalty, self.scheme(settings)
        return self._once(key, work)

    def validated_rmse(self, settings: Settings, progress: Progress = unwatched) -> float:
        """Of the exact answer at their λ. With K folds it needs no pass over the rows."""
        if settings.lam == AUTO:
            return float(self.curve(settings, progress).rmse.min())
        validation = self.validation(settings, stage(progress, 0, 0.5))
        return float(validation.curve(np.array([settings.lam]), stage(progress, 0.5, 1)).rmse[0])

    def growth(self, settings: Settings, progress: Progress = unwatched) -> Growth:
        """At their λ. Leave-one-out gives way to the usual ten folds."""
        lam = self.lam(settings, stage(progress, 0, 0.1))
        folds = None if settings.folds == LEAVE_ONE_OUT else settings.folds
        validation = self.validation(replace(settings, folds=folds), stage(progress, 0.1, 0.3))
        assert isinstance(validation, ByFolds)
        return growth(validation, lam, stage(progress, 0.3, 1))

    def _scheme_for(self, settings: Settings) -> Scheme:
        """Where no formula gives the error of a row left out, each row is a fold of its own."""
        scheme, penalty = self.scheme(settings), PENALTIES.get(_penalty_in_force(settings), Ridge)
        if not scheme.leaves_one_out or penalty.path is Spectrum:
            return scheme
        if scheme.rows > MAX_FOLDS:
            raise UserError(
                say(
                    "With {penalty}, leave-one-out needs a fit for each row, and takes {limit} "
                    "rows at most. Use 10 folds, or ridge.",
                    penalty=penalty.title,
                    limit=MAX_FOLDS,
                )
            )
        return replace(scheme, folds=scheme.rows)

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
