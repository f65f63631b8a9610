"""A curve that has learned the noise, calmed by a penalty."""

from dataclasses import replace
from typing import ClassVar

from explorer.arrays import Floats
from explorer.messages import Message, say
from explorer.model.settings import AUTO, Settings
from explorer.study.data.samples import PENGUINS
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import (
    PENALTY_PAGE,
    Choices,
    Feedback,
    Lesson,
    Work,
    converged,
    needs_a_line,
    one_feature,
    rounded,
    still_off,
    varied,
)
from explorer.study.lessons.few_rows import few_rows
from explorer.study.run import Run
from explorer.tables.table import Table

_FEW, _DEGREE = 14, 6
_SEED = 38  # the sample's rows that the curve bends to
_FLAT = 1e9  # a λ that leaves only the mean
_SLACK = 1.1  # over the held-out error at the automatic λ
_CLEARLY = 1.05


class CureByRidge(Lesson):
    title = say("Cure overfitting with ridge")
    sample, sample_features = PENGUINS, ("flipper_length_mm",)
    settings = Settings("zscore", penalty="ridge", lam=1e-5, momentum=AUTO)
    view: ClassVar = PENALTY_PAGE | {"enlarged": "exact fit"}
    view_to_try: ClassVar = {"enlarged": None}
    question = say(
        "This curve bends to the noise in its few training rows. Ridge makes large θ costly, by "
        "a strength λ. As λ grows, what will the error on new rows do?"
    )
    options = say("Keep falling"), say("Fall, then rise"), say("Keep rising")

    def on_sample(self) -> Selection:
        return replace(super().on_sample(), degree=_DEGREE, holdout=0.96, seed=_SEED)

    def on_table(self, table: Table, selection: Selection) -> Selection:
        curve = replace(one_feature(table, selection), degree=_DEGREE)
        return few_rows(table, curve, self.settings, _FEW, _is_curable)

    def objection(self, given: Run) -> Message | None:
        if given.holdout_cost is None:
            return say("This lesson needs at least {rows} rows.", rows=2 * _FEW)
        if reason := needs_a_line(given):
            return reason
        if not _is_curable(given):
            return say("Ridge would gain little on these rows. Try another feature.")
        return None

    def answer(self, given: Run) -> int:
        return 1

    def goal(self, given: Run) -> Message:
        train, held = _errors(given, given.optimum)
        return say(
            "The RMSE is {train} on the {rows} training rows, but {held} on the rest. Slide λ to "
            "where the validation curve is low, and train, to bring that under {bar}.",
            train=train,
            rows=given.dataset.train.count,
            held=held,
            bar=_bar(given),
        )

    def check(self, work: Work) -> Feedback:
        if not (runs := work.on_given_bowl):
            return work.waiting()
        bar = _bar(work.given)
        cured = [run for run in converged(runs) if _errors(run, run.end().theta)[1] < bar]
        if not converged([run := (cured or runs)[-1]]):
            return still_off(run)
        train, held = _errors(run, run.end().theta)
        text = say(
            "λ = {lam}: RMSE {train} in training, and {held} held out.",
            lam=rounded(run.bowl.lam),
            train=train,
            held=held,
        )
        return Feedback(text, met=bool(cured))

    def why(self, work: Work) -> Message:
        weak, best, flat = _held_out(work.given)
        return say(
            "Sharp bends need huge θ that cancel, so ridge removes them first. Held out, the RMSE "
            "falls from {weak} to {best}. Too large a λ flattens the trend too, and it is back "
            "at {flat}.",
            weak=weak,
            best=best,
            flat=flat,
        )

    def demonstration(self, given: Run) -> list[Choices]:
        return varied(given, {}, {"lam": AUTO})


def _errors(run: Run, theta: Floats) -> tuple[float, float]:
    """The RMSE on the training rows and on the others. The penalty is no part of either."""
    assert run.holdout_cost
    costs = run.dataset.bowl(run.settings.scaling).cost(theta), run.holdout_cost(theta)
    train, held = (rounded((2 * cost) ** 0.5) for cost in costs)
    return train, held


def _held_out(given: Run) -> list[float]:
    """At the given λ, at the automatic one, and at one that leaves a flat line."""
    runs = given, *(Run(given.dataset, given.settings.changed(lam=lam)) for lam in (AUTO, _FLAT))
    return [_errors(run, run.optimum)[1] for run in runs]


def _bar(given: Run) -> float:
    best = Run(given.dataset, given.settings.changed(lam=AUTO))
    return rounded(_SLACK * _errors(best, best.optimum)[1])


def _is_curable(given: Run) -> bool:
    weak, best, flat = _held_out(given)
    return 0 < _CLEARLY * _SLACK * best < min(weak, flat)
