"""Each feature's association with the target, in plain sentences.

Every sentence compares two cases that differ in one feature, so one rule reads any shape of model.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, format_number, say
from explorer.model.inference.statistics import Uncertainty, fits_exactly
from explorer.model.linalg.compress import length
from explorer.model.record import Outcome
from explorer.study.data.terms import LOG
from explorer.study.explain.coefficients import shown_coefficients
from explorer.study.explain.contrasts import Comparison, Comparisons, with_unit
from explorer.study.run import Moment

FEW_SENTENCES = 6  # a feature that has more gives its trend, then its largest differences


@dataclass(frozen=True)
class Effect:
    feature: str
    sentences: tuple[Message, ...]


def effects(moment: Moment) -> list[Effect]:
    """The feature that moves the prediction most comes first."""
    dataset, reader = moment.run.dataset, _Reader(moment)
    comparisons, X = Comparisons(dataset), dataset.train.sample_X
    reach = {
        name: length(X[:, own] @ reader.slopes[own] - reader.means[own] @ reader.slopes[own])
        for name, own in comparisons.places.items()
    }
    return [
        Effect(name, reader.sentences(name, comparisons.of(name), comparisons.places[name]))
        for name in sorted(dataset.features, key=lambda name: -float(reach[name]))
    ]


class _Reader:
    def __init__(self, moment: Moment) -> None:
        self.dataset = dataset = moment.run.dataset
        data, coefficients = dataset.train.compressed, shown_coefficients(moment)
        self.intercept, self.slopes, self.means = coefficients[0], coefficients[1:], data.mean[:-1]
        self.penalized = moment.run.bowl.penalty is not None
        # The intervals are those of least squares, so they fit no other θ.
        settled = moment.outcome is Outcome.CONVERGED and not self.penalized
        noisy = not fits_exactly(data, dataset.exact)
        self.sure = Uncertainty.of(data, dataset.exact) if settled and noisy else None

    def sentences(
        self, name: str, comparisons: list[Comparison], places: list[int]
    ) -> tuple[Message, ...]:
        if not self.dataset.train.compressed.varies[places].any():
            return (say("{name} never varies, so it tells nothing.", name=name),)
        if self.penalized and not self.slopes[places].any():
            return (say("The penalty leaves {name} out of the model.", name=name),)
        with np.errstate(all="ignore"):
            if len(comparisons) > FEW_SENTENCES:
                slopes = self.slopes[places]
                comparisons = sorted(comparisons, key=lambda c: (c.seasonal, -abs(c.step @ slopes)))
            return tuple(self._sentence(each, places) for each in comparisons)

    def _sentence(self, comparison: Comparison, places: list[int]) -> Message:
        step, exact = comparison.step, self.dataset.exact
        words = {"change": comparison.words, "target": self.dataset.selection.target}
        idle = exact.idle[places]
        if not self.penalized and (np.abs(step @ idle) > 1e-6 * np.abs(step) @ np.abs(idle)).any():
            return say(
                "Where {change}, these rows cannot tell the difference in {target} from that of "
                "other features.",
                **words,
            )
        shift, margin = float(step @ self.slopes[places]), 0.0
        if self.sure:
            error = self.sure.residual_deviation * length(step @ exact.whitening[places])
            margin = self.sure.critical_t * float(error)
        base = self.intercept + comparison.start @ self.slopes
        middle, *ends = self._differences(base, shift + np.array([0, -margin, margin])).tolist()
        low, high = sorted(ends)
        if low < 0 < high:
            return say(
                "Where {change}, {target} shows no clear difference (95% interval: {low} to "
                "{high}).",
                low=self._amount(low, signed=True),
                high=self._amount(high, signed=True),
                **words,
            )
        if not middle:
            return say("Where {change}, {target} tends to be the same.", **words)
        amount = self._amount(abs(middle))
        words["amount"] = (
            say("{amount} higher", amount=amount)
            if middle > 0
            else say("{amount} lower", amount=amount)
        )
        if not self.sure:
            return say("Where {change}, {target} tends to be {amount}.", **words)
        least, most = map(self._amount, sorted([abs(low), abs(high)]))
        return say(
            "Where {change}, {target} tends to be {amount} (95% interval: {low} to {high}).",
            low=least,
            high=most,
            **words,
        )

    def _differences(self, base: float, shifts: Floats) -> Floats:
        """In percent for a logged target, where they do not depend on the base."""
        design = self.dataset.design
        if design.transform is LOG:
            return 100 * np.expm1(shifts)
        if design.transform is None:
            return shifts
        return design.to_own_units(base + shifts) - design.to_own_units(np.array([base]))

    def _amount(self, value: float, signed: bool = False) -> str:
        sign = "+" if signed and value > 0 else ""
        if self.dataset.design.transform is LOG:
            return f"{sign}{format_number(value, 3)}%"
        return sign + with_unit(value, self.dataset.table.column(self.dataset.selection.target))
