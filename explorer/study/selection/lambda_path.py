"""One model under one penalty at every λ, worked out once so that a slider has only to look."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, format_number, joined, say
from explorer.model.penalties import PENALTIES
from explorer.model.penalties.base import Penalty
from explorer.model.penalties.path import Path
from explorer.model.settings import AUTO, Settings
from explorer.model.validation.base import ValidationCurve
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.run import Moment, Run


@dataclass(frozen=True)
class Exact(Moment):
    """An exact answer, for the plots that take a moment. No descent ends in it."""

    given: tuple[float, ...] = ()

    @cached_property
    def theta(self) -> Floats:
        return np.array(self.given)


@dataclass(frozen=True, eq=False)
class Strengths:
    plain: Run  # with no penalty, under the same scaling
    penalty: type[Penalty]
    path: Path
    curve: ValidationCurve
    slopes: Floats = field(repr=False)  # a row for each λ of the curve, largest first
    drawn: dict[object, Any] = field(default_factory=dict)  # what plots keep between frames

    @staticmethod
    def of(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> "Strengths":
        curve = dataset.problem.curve(settings, stage(progress, 0, 0.9))
        path = dataset.problem.path(settings.scaling, settings.penalty)
        slopes = path.slopes(curve.lams, stage(progress, 0.9, 1))
        plain = Run(dataset, Settings(settings.scaling, epochs=1))
        return Strengths(plain, PENALTIES[settings.penalty], path, curve, slopes)

    @property
    def lams(self) -> Floats:
        return self.curve.lams

    @property
    def best(self) -> float:
        return float(self.lams[self.curve.best])

    @property
    def simplest(self) -> float:
        return float(self.lams[self.curve.simplest])

    @cached_property
    def training_rmse(self) -> Floats:
        errors = self.path.y - self.slopes @ self.path.X.T
        lengths: Floats = np.hypot.reduce(errors, axis=1)
        return lengths / float(np.sqrt(self.path.data.count))

    @cached_property
    def ranking(self) -> list[int]:
        """The terms, weightiest first: at the best λ, and among its zeros, along the whole path."""
        effects = np.abs(self.slopes) * self.plain.bowl.deviations[1:]
        order: list[int] = np.lexsort((-effects.sum(axis=0), -effects[self.curve.best])).tolist()
        return order

    def place_of(self, lam: float) -> int:
        """Of the nearest λ of the curve."""
        return int(np.abs(np.log(self.lams) - np.log(self.within(lam))).argmin())

    def within(self, lam: float) -> float:
        return float(np.clip(lam, self.lams[-1], self.lams[0]))

    def theta(self, lam: float) -> Floats:
        slopes, bowl = self.path.slopes(np.array([lam]))[0], self.plain.bowl
        return np.append(bowl.data.mean[-1] - bowl.means[1:] @ slopes, slopes)

    def moment(self, lam: float) -> Moment:
        return Exact(self.plain, 0, given=(*self.theta(lam).tolist(),))

    def validated_rmse(self, lam: float) -> float:
        """Between two λ of the curve, it is read off the line that joins them."""
        lams, errors = self.lams[::-1], self.curve.rmse[::-1]
        return float(np.interp(np.log(self.within(lam)), np.log(lams), errors))

    def describe(self, lam: float) -> Message:
        if lam != self.within(lam):
            return say("This λ is beyond the range that was validated.")
        error = format_number(self.validated_rmse(lam), 4)
        least = format_number(self.curve.rmse.min(), 4)
        sentence = say("Validated RMSE {error}, against {least} at best.", error=error, least=least)
        if error == least:
            sentence = say("Validated RMSE {error}, the least of any λ.", error=error)
        if not self.penalty.kinked:
            return sentence
        slopes = self.theta(lam)[1:]
        kept = int(np.count_nonzero(slopes))
        return joined(sentence, say("Terms kept: {kept} of {terms}.", kept=kept, terms=len(slopes)))


@lru_cache(maxsize=8)  # a view asks in every frame
def suited(settings: Settings) -> Settings:
    """With the scaling and the optimizer that serve their penalty best."""
    better = settings
    if settings.scaling != "zscore":  # which changes what λ means
        better = replace(settings.rescaled("zscore"), lam=AUTO)
    if PENALTIES[settings.penalty].kinked:
        better = better.with_method("batch").changed(optimizer="nesterov")
    return settings if better == settings else replace(better, alpha=AUTO, epochs=AUTO)
