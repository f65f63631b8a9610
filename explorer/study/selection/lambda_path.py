"""One model under one penalty at every λ, worked out once so that a slider has only to look."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, format_number, joined, say
from explorer.model.penalties import PENALTIES
from explorer.model.penalties.base import Penalty
from explorer.model.settings import Settings
from explorer.model.validation.base import ValidationCurve
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.run import Exact, Moment, Run


@dataclass(frozen=True, eq=False)
class LambdaPath:
    """The exact θ and the validated error of one model along its grid of λ."""

    plain: Run  # with no penalty, under the same scaling
    name: str  # of the penalty
    curve: ValidationCurve
    thetas: Floats = field(repr=False)  # a row for each λ of the curve, largest first

    @staticmethod
    def of(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> "LambdaPath":
        curve = dataset.problem.curve(settings, stage(progress, 0, 0.9))
        model = settings.scaling, settings.penalty
        thetas = dataset.problem.thetas(*model, curve.lams, stage(progress, 0.9, 1))
        plain = Run(dataset, Settings(settings.scaling, epochs=1))
        return LambdaPath(plain, settings.penalty, curve, thetas)

    @property
    def penalty(self) -> type[Penalty]:
        return PENALTIES[self.name]

    @property
    def slopes(self) -> Floats:
        return self.thetas[:, 1:]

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
    def training(self) -> Floats:
        cost = self.plain.bowl.cost
        return cost.loss.judged(np.sqrt(2 * cost.many(self.thetas)))

    @cached_property
    def validated(self) -> Floats:
        return self.plain.bowl.cost.loss.judged(self.curve.rmse)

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
        problem, scaling = self.plain.dataset.problem, self.plain.settings.scaling
        theta: Floats = problem.thetas(scaling, self.name, np.array([lam]))[0]
        return theta

    def moment(self, lam: float) -> Moment:
        return Exact(self.plain, 0, given=(*self.theta(lam).tolist(),))

    def validated_at(self, lam: float) -> float:
        """The error on the fitted scale, read off the line between two λ of the curve."""
        lams, errors = self.lams[::-1], self.validated[::-1]
        return float(np.interp(np.log(self.within(lam)), np.log(lams), errors))

    def describe(self, lam: float) -> Message:
        if lam != self.within(lam):
            return say("This λ is beyond the range that was validated.")
        error = format_number(self.validated_at(lam), 4)
        least = format_number(self.validated.min(), 4)
        best, dataset = error == least, self.plain.dataset
        if dataset.design.transform:
            error += f" ({dataset.fitted_name})"
        words = {"score": dataset.design.loss.judge.title, "error": error}
        sentence = say("Validated {score} {error}, against {least} at best.", least=least, **words)
        if best:
            sentence = say("Validated {score} {error}, the least of any λ.", **words)
        if not self.penalty.kinked:
            return sentence
        slopes = self.theta(lam)[1:]
        kept = int(np.count_nonzero(slopes))
        return joined(sentence, say("Terms kept: {kept} of {terms}.", kept=kept, terms=len(slopes)))
