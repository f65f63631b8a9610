"""Bias against variance: the errors as the degree grows, and as the training rows do."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, format_number, joined, say
from explorer.model.settings import Settings
from explorer.model.validation.learning_curve import LearningCurve
from explorer.progress import Progress, in_turn, stage, unwatched
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.selection import MAX_DEGREE
from explorer.study.explain.metrics import Validated, validate
from explorer.study.selection.judge import ROUNDING, attempt

MOST_TERMS = 400  # no degree above the one now chosen is tried with more
_MET = 1.1  # a validated error within this many times the training error has met it
_OVERFITTED, _MANY_TERMS = 1.3, 5
_LEAST_SCORED = 0.95  # of the rows that degree 1 scores


@dataclass(frozen=True, eq=False)
class ErrorsByDegree:
    """The training and validated error at each degree from 1, on the fitted scale."""

    dataset: Dataset
    training: Floats
    validated: Floats
    good_enough: float  # the least validated RMSE, and one standard error
    improves: bool = False  # whether the judge finds the simplest clearly better than the present

    @property
    def simplest(self) -> int:
        return int((self.validated <= self.good_enough).argmax()) + 1

    def sentence(self) -> Message:
        now, simplest = self.dataset.selection.degree, self.simplest
        if len(self.validated) == 1:
            return say(
                "No higher degree was tried: it would add no term, or make more than {limit}.",
                limit=MOST_TERMS,
            )
        if self.validated[now - 1] == np.inf:
            return say("Degree {now} has too many terms for these rows to validate.", now=now)
        words = {
            "now": now,
            "score": self.dataset.design.loss.judge.title,
            "other": simplest,
            "before": format_number(self.validated[now - 1], 4),
            "after": format_number(self.validated[simplest - 1], 4),
        }
        if now < simplest:
            return say(
                "Bias: degree {now} is too stiff for these rows. Degree {other} lowers the "
                "validated {score} from {before} to {after}.",
                **words,
            )
        if self.validated[now - 1] > self.good_enough:
            return say(
                "Variance: degree {now} follows the noise. Degree {other} lowers the validated "
                "{score} from {before} to {after}.",
                **words,
            )
        if now > simplest:
            return say("Degree {other} does about as well as {now}, with less variance.", **words)
        return say(
            "No degree is clearly better than {now}: a higher one would add variance, and take "
            "away little bias.",
            **words,
        )


def by_degree(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> ErrorsByDegree:
    """Validate each degree. λ is held: choosing it anew would take many times as long."""
    selection, draws = dataset.selection, dataset.draws
    errors, terms = [], 0
    for degree, report in in_turn(range(1, MAX_DEGREE + 1), progress):
        try:
            other = dataset
            if degree != selection.degree:
                changed = replace(selection, degree=degree)
                other = prepare(dataset.table, changed, stage(report, 0, 0.4), draws)
            if degree > selection.degree and not terms < len(other.terms) <= MOST_TERMS:
                break
            errors.append(_errors(other, settings, stage(report, 0.4, 1)))
        except UserError:
            if degree <= selection.degree:
                raise
            break
        terms, past_best = len(other.terms), degree - 1 - int(np.argmin([e[1] for e in errors]))
        if not dataset.design.loss.quadratic and degree >= selection.degree and past_best > 2:
            break  # each further degree would take Newton's method on every fold
    training, validated, upper, scored = np.array(errors).T
    validated[scored < _LEAST_SCORED * scored[0]] = np.inf  # too flexible for the rows of a fold
    good_enough = max(upper[validated.argmin()], _rounding_error(dataset))
    found = ErrorsByDegree(dataset, training, validated, good_enough)
    if found.simplest == selection.degree:
        return found
    trial = attempt(dataset, replace(selection, degree=found.simplest), settings)
    now = validate(dataset, settings)
    simpler = found.simplest < selection.degree and trial and trial.rmse <= now.rmse
    return replace(found, improves=bool(simpler or (trial and trial.beats(now))))


def _errors(dataset: Dataset, settings: Settings, progress: Progress) -> list[float]:
    """The training RMSE, the validated one, that plus a standard error, and the weight scored."""
    problem = dataset.problem
    lam, validation = problem.lam(settings), problem.validation(settings, stage(progress, 0, 0.3))
    curve = validation.curve(np.array([lam]), stage(progress, 0.3, 0.9))
    bowl = problem.bowl_for(settings, stage(progress, 0.9, 1))
    upper = np.fmax(curve.mse[0] + curve.standard_error[0], curve.mse[0])
    squares = 2 * bowl.cost.misfit(bowl.optimum.theta), curve.mse[0], upper
    return [*(problem.loss.judged(float(mse**0.5)) for mse in squares), curve.weights.sum()]


@dataclass(frozen=True, eq=False)
class ErrorsByRows:
    """The training and validated error as the training rows grow: a learning curve."""

    dataset: Dataset
    curve: LearningCurve

    @property
    def training(self) -> Floats:
        return np.sqrt(self.curve.training_mse)

    @property
    def validated(self) -> Floats:
        return np.sqrt(self.curve.validated_mse)

    def sentence(self) -> Message:
        training, validated = self.training[-1], self.validated[-1]
        words = {"training": format_number(training, 4), "validated": format_number(validated, 4)}
        if not np.isfinite(validated):
            return say("No row can be predicted from the others: there are too many terms.")
        if validated <= _rounding_error(self.dataset):
            return say("The model fits unseen rows exactly, so it has neither bias nor variance.")
        if validated <= _MET * training:
            return say(
                "The two errors have met, at {training} and {validated}. What is left is bias or "
                "noise: more rows would hardly help, but better terms might.",
                **words,
            )
        sentence = say(
            "Variance: the RMSE is {validated} on unseen rows and {training} in training. More "
            "rows, fewer terms or a stronger penalty would narrow the gap.",
            **words,
        )
        drift = say("Or the series changes with time.")
        return joined(sentence, drift) if self.dataset.problem.dependence.forward else sentence


def by_rows(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> ErrorsByRows:
    return ErrorsByRows(dataset, dataset.problem.learning_curve(settings, progress))


def overfits(dataset: Dataset, validated: Validated) -> bool:
    """Whether the plain fit has enough terms, and a wide enough gap, for a penalty to pay."""
    problem = dataset.problem
    if not problem.loss.quadratic:
        gap = validated.rmse**2 > _OVERFITTED * 2 * problem.bowl("zscore").lowest_cost
    else:
        bar = max(_OVERFITTED * problem.fit.rmse, _rounding_error(dataset))
        gap = (validated.scores["rmse"] or np.inf) > bar
    return len(dataset.terms) >= _MANY_TERMS and bool(gap)


def _rounding_error(dataset: Dataset) -> float:
    """The size of an error that is only rounding."""
    data = dataset.train.compressed
    return ROUNDING * float(data.deviation[-1] if data.varies[-1] else abs(data.mean[-1]))
