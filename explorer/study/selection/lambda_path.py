"""One model under one penalty at every λ, worked out once so that a slider has only to look."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, format_number, joined, say
from explorer.model.penalties import PENALTIES
from explorer.model.penalties.base import Penalty
from explorer.model.penalties.path import Path
from explorer.model.settings import Settings
from explorer.model.validation.base import ValidationCurve
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.run import Exact, Moment, Run


@dataclass(frozen=True, eq=False)
class LambdaPath:
    """The exact θ and the validated error of one model along its grid of λ."""

    plain: Run  # with no penalty, under the same scaling
    penalty: type[Penalty]
    path: Path
    curve: ValidationCurve
    slopes: Floats = field(repr=False)  # a row for each λ of the curve, largest first
    drawn: dict[object, Any] = field(default_factory=dict)  # what plots keep between frames

    @staticmethod
    def of(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> "LambdaPath":
        curve = dataset.problem.curve(settings, stage(progress, 0, 0.9))
        path = dataset.problem.path(settings.scaling, settings.penalty)
        slopes = path.slopes(curve.lams, stage(progress, 0.9, 1))
        plain = Run(dataset, Settings(settings.scaling, epochs=1))
        return LambdaPath(plain, PENALTIES[settings.penalty], path, curve, slopes)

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
        return lengths / float(np.sqrt(self.path.data.weight))

    @cached_property
    def ranking(self) -> list[int]:
        """The terms, weightiest first: at the best λ, and among its zeros, along the whole path."""
        effects = np.abs(self.slopes) * self.plain.bowl.deviations[1:]
        order: list[int] = np.lexsort((-effects.sum(axis=0), -effects[self.curve.best])).tolist()
        return order

    def place_of(self, lam: float) -> int:
        """The index of the nearest λ of the curve."""
        return int(np.abs(np.log(self.lams) - np.log(self.within(lam))).argmin())

    def within(self, lam: float) -> float:
        return float(np.clip(lam, self.lams[-1], self.lams[0]))

    def theta(self, lam: float) -> Floats:
        return self.plain.bowl.optimum.with_bias(self.path.slopes(np.array([lam]))[0])

    def moment(self, lam: float) -> Moment:
        return Exact(self.plain, 0, given=(*self.theta(lam).tolist(),))

    def validated_rmse(self, lam: float) -> float:
        """The error on the fitted scale, read off the line between two λ of the curve."""
        lams, errors = self.lams[::-1], self.curve.rmse[::-1]
        return float(np.interp(np.log(self.within(lam)), np.log(lams), errors))

    def describe(self, lam: float) -> Message:
        if lam != self.within(lam):
            return say("This λ is beyond the range that was validated.")
        error = format_number(self.validated_rmse(lam), 4)
        least = format_number(self.curve.rmse.min(), 4)
        best, dataset = error == least, self.plain.dataset
        if dataset.design.transform:
            error += f" ({dataset.fitted_name})"
        sentence = say("Validated RMSE {error}, against {least} at best.", error=error, least=least)
        if best:
            sentence = say("Validated RMSE {error}, the least of any λ.", error=error)
        if not self.penalty.kinked:
            return sentence
        slopes = self.theta(lam)[1:]
        kept = int(np.count_nonzero(slopes))
        return joined(sentence, say("Terms kept: {kept} of {terms}.", kept=kept, terms=len(slopes)))
