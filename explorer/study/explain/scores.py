"""A model's scores as they are shown: their table, and the confusion matrix at a threshold."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import (
    Message,
    _,
    format_number,
    joined,
    say,
    say_count,
    shortened,
    shown_name,
)
from explorer.messages.numbers import UNDEFINED
from explorer.model.losses.base import Predicted, Score
from explorer.model.losses.logistic import ACCURACY, ranked
from explorer.model.record import Outcome
from explorer.model.validation.scheme import LEAVE_ONE_OUT
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms.design import Design
from explorer.study.explain.coefficients import TextTable
from explorer.study.explain.metrics import Metrics, Scores, Validated
from explorer.study.run import Moment

_R2_PLACES = 12
_UNIT_LETTERS = 12


def scores_grid(
    metrics: Metrics, design: Design, target: str, outcome: Outcome, blank: str = UNDEFINED
) -> TextTable:
    """The scores of one θ. Validated ones are the exact answer's, so they wait until it is there.

    `blank` stands for a score that has yet to be worked out.
    """
    unit, columns = shown_name(target), design.loss.scores
    unit = f" ({unit})" if len(unit) <= _UNIT_LETTERS and "(" not in unit else ""
    fitted = columns[:2] if design.transform else ()
    own = [score for score in columns if score.in_units or not fitted]
    header = [_("{score} as fitted", score=score.title) for score in fitted]
    header += [f"{score.title}{unit * score.in_units}" for score in own]

    def cells(name: object, scores: Scores) -> tuple[str, ...]:
        original = scores.get("original") or {} if fitted else scores
        pairs = *((score, scores) for score in fitted), *((score, original) for score in own)
        return str(name), *(_figure(s, of[s.name]) if s.name in of else blank for s, of in pairs)

    rows = [cells(_("training"), metrics.train)]
    if metrics.cv is not None and outcome is Outcome.CONVERGED:
        rows.append(cells(_kind_of_validation(metrics.cv), metrics.cv))
    if metrics.holdout is not None:
        rows.append(cells(_("hold-out"), metrics.holdout))
    if (share := metrics.positive_share) is not None:
        level, share = design.class_names[share > 0.5], max(share, 1 - share)
        guess = _("always {level}", level=shortened(level, 12))
        rows.append((guess, *(_figure(s, share) if s is ACCURACY else "" for s in own)))
    return TextTable((_("rows"), *header), (*rows,))


def _figure(score: Score, value: float | None) -> str:
    """A score in words. Predicting the mean has an R² of 0, not what rounding leaves of it."""
    if score.in_units:
        return format_number(value, 5)
    return format_number(value and round(value, _R2_PLACES) + 0.0, 4)


def _kind_of_validation(cv: Scores) -> Message:
    if cv.get("folds") == LEAVE_ONE_OUT:
        return say("one left out")
    return say("validated forward") if cv.get("forward") else say("validated")


def about_unscored(cv: Scores | None) -> Message | None:
    if not (cv and cv.get("unscored")):
        return None
    return say_count(
        "{count} row has no validated error: the rows that would predict it have nothing like it, "
        "as with a rare category.",
        "{count} rows have no validated error: the rows that would predict them have nothing like "
        "them, as with rare categories or too many terms.",
        cv["unscored"],
    )


@dataclass(frozen=True, eq=False)
class Decisions:
    """Rows in the order of their probability, so that any threshold is quick to look up."""

    dataset: Dataset
    basis: Message  # which rows these are
    h: Floats
    false: Floats
    true: Floats

    @staticmethod
    def of(moment: Moment, validated: Validated | None = None) -> "Decisions":
        dataset, train = moment.run.dataset, moment.run.dataset.train
        rows: Predicted = train.rows.predicted(train.sample.rows, moment.scores(train.sample.X))
        basis = say("On the training rows.")
        if train.sampled:
            basis = say("A random {shown} of {total} rows.", shown=len(rows.y), total=train.count)
        if validated and validated.predicted and len(validated.predicted.y):
            rows, basis = validated.predicted, say("Validated: each row is predicted from others.")
        return Decisions(dataset, basis, *ranked(rows))

    def counts(self, threshold: float) -> Floats:
        """The confusion matrix: a row for each actual class, a column for each predicted one."""
        at = len(self.h) - np.searchsorted(self.h[::-1], threshold)
        return np.array([[each[-1] - each[at], each[at]] for each in (self.false, self.true)])

    def grid(self, threshold: float) -> TextTable:
        names = self.dataset.design.class_names
        columns = {self.dataset.selection.target: [_("actually {level}", level=n) for n in names]}
        for name, counts in zip(names, self.counts(threshold).T.round(2), strict=True):
            columns[_("called {level}", level=name)] = [format_number(n, 9) for n in counts]
        return TextTable.of(columns)

    def sentence(self, threshold: float) -> Message:
        counts, names = self.counts(threshold), self.dataset.design.class_names
        actual = counts.sum(axis=1)
        overall = say(
            "At {threshold}, {right} of the calls are right; always calling “{commoner}” gets "
            "{guess}.",
            threshold=threshold,
            right=percent(counts.trace() / actual.sum()),
            commoner=names[int(actual.argmax())],
            guess=percent(actual.max() / actual.sum()),
        )
        if not counts[1, 1]:
            return joined(overall, say("It finds no “{level}” row.", level=names[1]))
        detail = say(
            "It finds {found} of the “{level}” rows, and {precise} of those called so are.",
            level=names[1],
            found=percent(counts[1, 1] / actual[1]),
            precise=percent(counts[1, 1] / counts[:, 1].sum()),
        )
        return joined(overall, detail)


def percent(share: float) -> str:
    return format_number(100 * share, 3) + "%" * bool(np.isfinite(share))
