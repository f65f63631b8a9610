"""What a threshold makes of a model's probabilities: the rows that it calls rightly and wrongly."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, format_number, say
from explorer.model.losses.base import Predicted
from explorer.model.losses.logistic import ranked
from explorer.study.data.dataset import Dataset
from explorer.study.explain.coefficients import TextTable
from explorer.study.explain.metrics import Validated
from explorer.study.run import Moment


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
        header = (str(say("called {level}", level=name)) for name in names)
        rows = (
            (
                str(say("actually {level}", level=name)),
                *(format_number(n, 9) for n in counts.round(2)),
            )
            for name, counts in zip(names, self.counts(threshold), strict=True)
        )
        return TextTable((self.dataset.selection.target, *header), (*rows,))

    @np.errstate(invalid="ignore")
    def sentence(self, threshold: float) -> Message:
        counts, names = self.counts(threshold), self.dataset.design.class_names
        actual = counts.sum(axis=1)
        return say(
            "At {threshold}, {right} of the calls are right; always calling {commoner} gets "
            "{guess}. It finds {found} of the {level} rows, and {precise} of those called so are.",
            threshold=threshold,
            right=percent(counts.trace() / actual.sum()),
            commoner=names[int(actual.argmax())],
            guess=percent(actual.max() / actual.sum()),
            level=names[1],
            found=percent(counts[1, 1] / actual[1]),
            precise=percent(counts[1, 1] / counts[:, 1].sum()),
        )


def percent(share: float) -> str:
    return format_number(100 * share, 3) + "%" * bool(np.isfinite(share))
