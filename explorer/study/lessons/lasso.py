"""The lesson on why lasso makes zeros, where ridge only makes θ small."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, joined, say
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import STACKLOSS
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import (
    PENALTY_PAGE,
    Choices,
    Feedback,
    Lesson,
    StudentWork,
    by_strength,
    converged,
    rounded,
    still_off,
    too_slow,
    varied,
)
from explorer.study.run import Run
from explorer.tables.table import Table

_LASSO, _RIDGE = "lasso", "ridge"
_FEWEST_STEPS = 3  # of the λ slider, at which just one θ is 0


class LassoZeros(Lesson):
    title = say("Why lasso makes zeros")
    sample, sample_features = STACKLOSS, ("AIRFLOW", "ACIDCONC")
    settings = Settings("zscore", optimizer="nesterov")
    view: ClassVar = PENALTY_PAGE | {"lambda_paths": True}
    view_to_try: ClassVar = {"enlarged": "constraint"}
    question = say(
        "Lasso's penalty is Σ|θ|, and a large enough λ makes the weaker feature's θ exactly 0. "
        "Ridge's is ½ Σθ². When will it do the same?"
    )
    options = say("Sooner"), say("Later"), say("Never")
    right = 2

    def on_table(self, table: Table, selection: Selection) -> Selection:
        """The strongest feature and the weakest: the surface then shows every penalized θ."""
        ranked = by_strength(table, selection)
        return Selection(selection.target, ranked[:1] + ranked[1:][-1:])

    def settings_for(self, dataset: Dataset) -> Settings:
        """A λ at which both θ are well away from 0."""
        both = _lams_with_zeros(dataset, 0)
        return replace(self.settings, penalty=_LASSO, lam=rounded(both.max(initial=0.0) / 10, 1))

    def objection(self, given: Run) -> Message | None:
        dataset = given.dataset
        if len(dataset.terms) != 2 or dataset.design.levels or dataset.problem.fit.rank < 2:
            return say("This lesson needs two different features that are numbers.")
        if not given.bowl.penalty or len(_lams_with_zeros(dataset, 1)) < _FEWEST_STEPS:
            return say("This lesson needs one weaker feature and one stronger. Choose another two.")
        return too_slow(dataset)

    def goal(self, given: Run) -> Message:
        return say(
            "Slide λ until one θ is 0 and the other is not, and train. Then choose ridge, slide "
            "λ until Σ|θ| is as small, and train."
        )

    def check(self, work: StudentWork) -> Feedback:
        scaling = work.given.settings.scaling
        runs = [r for r in work.on_given_terms if r.bowl.penalty and r.settings.scaling == scaling]
        if not runs:
            return work.waiting()
        lasso, ridge = (
            [run for run in converged(runs) if run.settings.penalty == name]
            for name in (_LASSO, _RIDGE)
        )
        room = max((_size(run) for run in lasso if _zeros(run) == 1), default=0.0)
        if shrunk := [run for run in ridge if _size(run) <= room]:
            return Feedback(_result(shrunk[-1]), met=True)
        if not converged([last := runs[-1]]):
            return still_off(last)
        hint = say("Now get Σ|θ| under {size} with ridge.", size=rounded(room))
        return Feedback(joined(_result(last), hint if room else say("Lasso must make just one 0.")))

    def why(self, work: StudentWork) -> Message:
        return say(
            "Ridge pulls on θ by λθ, which fades as θ nears 0. Lasso pulls by λ all the way, and "
            "holds θ at 0 once the errors pull by less. On the surface, an ellipse meets a diamond "
            "at a corner, but a circle has none."
        )

    def demonstration(self, given: Run) -> list[Choices]:
        lams = _lams_with_zeros(given.dataset, 1)
        lam, scaling = float(lams[len(lams) // 2]), given.settings.scaling
        lasso, ridge = (given.dataset.problem.path(scaling, name) for name in (_LASSO, _RIDGE))
        room = np.abs(lasso.slopes(np.array([lam]))).sum()
        enough = ridge.grid[np.abs(ridge.slopes(ridge.grid)).sum(axis=1) < 0.99 * room]
        return varied(given, {"lam": lam}, {"penalty": _RIDGE, "lam": float(enough.min())})


def _lams_with_zeros(dataset: Dataset, count: int) -> Floats:
    path = dataset.problem.path(LassoZeros.settings.scaling, _LASSO)
    lams: Floats = path.grid[(path.slopes(path.grid) == 0).sum(axis=1) == count]
    return lams


def _size(run: Run) -> float:
    return float(np.abs(run.end().theta[1:]).sum())


def _zeros(run: Run) -> int:
    return int((run.end().theta[1:] == 0).sum())


def _result(run: Run) -> Message:
    first, second = map(rounded, run.end().theta[1:].tolist())
    return say(
        "With {penalty}, θ₁ = {first} and θ₂ = {second}.",
        penalty=run.describe_penalty(),
        first=first,
        second=second,
    )
