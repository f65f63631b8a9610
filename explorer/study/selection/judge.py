"""The one judge of advice: a model is offered only if its validated error is clearly lower."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, say_count
from explorer.model.losses.base import root_mean_square
from explorer.model.penalties import NO_PENALTY
from explorer.model.settings import AUTO, Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.selection import Selection
from explorer.study.explain.metrics import Validated, as_validated, validate
from explorer.study.explain.verdict import Fix
from explorer.study.run import Run

LEAST_GAIN = 0.01  # of the RMSE: less is not worth a more complex model
ROUNDING = 1e-9  # of the target's spread: an error that small is none
# m·log of the ratio of two squared errors: twice the log of how much likelier the rows become.
_LEAST_EVIDENCE = 10
_STANDARD_ERRORS = 2
_MOST_UNSCORED = 0.05  # of the rows, that a better model may leave with no prediction
_STRETCHES = 10
_MOST_STRAYS, _FEWEST_ROWS = 5, 50
_FAR = 8  # times the RMSE of the other rows
_LEAST_SHARE = 0.1  # of the squared error


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, measured as the Model workspace would measure it."""

    selection: Selection
    settings: Settings
    lam: float
    terms: int  # whose θ is not 0
    validated: Validated = field(repr=False)

    @staticmethod
    def of(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> "Trial":
        validated, problem = validate(dataset, settings, progress), dataset.problem
        lam, terms = problem.lam(settings), len(dataset.terms)
        if lam:
            path = problem.path(settings.scaling, settings.penalty)
            terms = int(np.count_nonzero(path.slopes(np.array([lam]), stage(progress, 1, 1))))
        return Trial(dataset.selection, settings, lam, terms, validated)

    @property
    def rmse(self) -> float:
        return self.validated.rmse

    @property
    def error(self) -> float:
        return self.validated.error

    def fix(self, label: Message) -> Fix:
        return Fix(label, self.settings, selection=self.selection)

    def is_model_of(self, run: Run) -> bool:
        """Whether the run is of this model, however it descended."""
        same_rows_and_terms = self.selection == run.dataset.selection
        return same_rows_and_terms and as_validated(self.settings) == as_validated(run.settings)

    def beats(self, other: Validated) -> bool:
        """Whether it is better by enough to matter, by more than luck, and not on a few rows."""
        own, other = self.validated.beside(other), other.beside(self.validated)
        both = ~np.isnan(own.errors) & ~np.isnan(other.errors)
        ours, theirs = np.abs(own.errors[both]), np.abs(other.errors[both])
        if not own.rmse < other.rmse or self.declines_more_than(other):
            return False
        if len(ours) < 3 or (before := root_mean_square(theirs)) == math.inf:
            return True
        bar = min(1 - LEAST_GAIN, math.exp(-_LEAST_EVIDENCE / len(ours) / 2))
        if root_mean_square(ours) >= before * bar:
            return False
        gains = (theirs - ours) / before
        # The other's one wild error must not hide that it is better on most rows.
        gains = np.minimum(gains, np.partition(gains, -2)[-2])
        gains = stretches(gains) if self.validated.forward else gains
        return bool(gains.mean() * math.sqrt(len(gains)) > _STANDARD_ERRORS * gains.std(ddof=1))

    def declines_more_than(self, other: Validated) -> bool:
        """Whether it owes its score to leaving rows unscored. Early folds may lack a season."""
        lost = self.validated.scores["unscored"] - other.scores["unscored"]
        share = 0.5 if self.validated.forward else _MOST_UNSCORED
        return bool(lost > share * np.count_nonzero(~np.isnan(other.errors)))


def stretches(values: Floats) -> Floats:
    """Means of a few stretches of rows. Neighbours in time are alike, so a stretch counts once."""
    return np.array([part.mean() for part in np.array_split(values, min(_STRETCHES, len(values)))])


def attempt(
    base: Dataset, selection: Selection, settings: Settings, progress: Progress = unwatched
) -> Trial | None:
    """Measure a change to `base`. None if it cannot be fitted, or would not face the same test.

    It may lose no row that it does not exclude by name, and move none out of the hold-out.
    """
    try:
        dataset = base
        if selection != base.selection:
            dataset = prepare(base.table, selection, stage(progress, 0, 0.3), base.draws)
            if base.problem.dependence.forward and not dataset.problem.dependence.forward:
                return attempt(base, replace(selection, split="last"), settings, progress)
            parted = dataset.problem.separation and not base.problem.separation
            if parted and settings.penalty == NO_PENALTY:  # no θ would be best
                return None
            lost = base.table.lines[dataset.left_out & ~base.left_out]
            named = np.isin(lost, selection.exclude_lines)
            held = base.holdout.rows.every if base.holdout else lost[:0]
            if not named.all() or (not len(lost) and np.isin(held, dataset.train.rows.every).any()):
                return None
        settings = _trainable(dataset, settings, stage(progress, 0.3, 0.7))
        return Trial.of(dataset, settings, stage(progress, 0.7, 1))
    except UserError:
        return None


def _trainable(dataset: Dataset, settings: Settings, progress: Progress) -> Settings:
    """The user's own settings where descent gets there with them, and else automatic ones."""
    settings = settings.rescaled(settings.scaling)
    if settings.penalty != NO_PENALTY:
        settings = replace(settings, lam=AUTO)
    if settings.automatic or dataset.problem.plan(settings, progress).has_time_to_converge:
        return settings
    return settings.left_to_the_app()


def penalized(settings: Settings, penalty: str) -> Settings:
    """Settings for this penalty, with z-scores, under which it weighs every term alike."""
    kept = {key: getattr(settings, key) for key in ("folds", "seed", "threshold")}
    return Settings("zscore", penalty=penalty, **kept)


def better(
    dataset: Dataset, settings: Settings, other: Settings, progress: Progress = unwatched
) -> Trial | None:
    """The same terms under other settings, if that is clearly better."""
    now = validate(dataset, settings, stage(progress, 0, 0.2))
    trial = attempt(dataset, dataset.selection, other, stage(progress, 0.2, 1))
    return trial if trial and not is_exact(dataset, now) and trial.beats(now) else None


def is_exact(dataset: Dataset, validated: Validated) -> bool:
    """Whether only rounding is left, which no advice can improve."""
    target = dataset.table.column(dataset.selection.target)
    return validated.rmse <= ROUNDING * (target.high - target.low or abs(target.high))


def of_the_mean(dataset: Dataset, settings: Settings) -> Validated:
    """The errors of predicting the mean. Going forward, that is the mean of the earlier rows."""
    rows, scheme, design = dataset.train.rows, dataset.problem.scheme(settings), dataset.design
    target = dataset.table.column(dataset.selection.target).values if design.transform else rows.y
    y, which, w = target[rows.every], rows.every, rows.weights(slice(None))
    means = np.full(len(y), np.average(y, weights=w))
    if scheme.forward and (parts := scheme.labels) is not None:
        sums, totals = (np.bincount(parts, v).cumsum() for v in (y if w is None else y * w, w))
        which, means = which[parts > 0], (sums / totals)[parts[parts > 0] - 1]
    with np.errstate(divide="ignore"):
        z = design.transform.forward(means) if design.transform else design.loss.linked(means)
    return Validated.of(rows, which, z, {"unscored": len(y)})


@dataclass(frozen=True)
class Strays:
    """The few rows that validation misses by far more than all the others.

    Cook's distance passes over a row that its own term lets the fit go through. This does not.
    """

    rows: tuple[int, ...]  # of the table, the worst first
    sentence: Message


@np.errstate(all="ignore")
def strays_of(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> Strays | None:
    validated = validate(dataset, settings, progress)
    errors = np.abs(validated.errors)
    scored = np.flatnonzero(~np.isnan(errors))
    if len(scored) < _FEWEST_ROWS or dataset.design.loss.classes or is_exact(dataset, validated):
        return None
    worst, rest = np.split(scored[np.argsort(-errors[scored])], [_MOST_STRAYS])
    rows = worst[errors[worst] > _FAR * root_mean_square(errors[rest])]
    share = float(((errors[rows] / validated.rmse) ** 2).sum()) / len(scored)
    if not share >= _LEAST_SHARE:
        return None
    sentence = say_count(
        "Line {lines} alone makes {percent}% of the validated squared error. Is it a mistake?",
        "Lines {lines} alone make {percent}% of the validated squared error. Are they mistakes?",
        len(rows),
        lines=tuple(dataset.table.lines[rows].tolist()),
        percent=int(100 * share),
    )
    return Strays(tuple(rows.tolist()), sentence)
