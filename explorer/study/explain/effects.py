"""Each feature's association with the target, in plain sentences.

Every sentence compares two cases that differ in one feature, so one rule reads any shape of model.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, format_number, say
from explorer.model.inference.statistics import Uncertainty
from explorer.model.linalg.compress import length
from explorer.model.record import Outcome
from explorer.study.data.terms import LOG
from explorer.study.explain.coefficients import shown_coefficients
from explorer.study.explain.contrasts import Contrast, Contrasts, with_unit
from explorer.study.explain.statistics import diagnosis_of, is_uneven
from explorer.study.run import Moment, Need

_MOST_SENTENCES = 3  # a feature gives its trend, then its largest differences


@dataclass(frozen=True)
class Association:
    """How the target goes with one feature. Its categories have one sentence and a picture."""

    feature: str
    sentences: tuple[Message, ...]
    pictured: bool


def effects(moment: Moment) -> list[Association]:
    """Each feature's association. The one that moves the prediction most comes first."""
    dataset, wording = moment.run.dataset, _Wording(moment)
    contrasts, X = Contrasts(dataset), dataset.train.sample.X
    reach = {
        name: length(X[:, own] @ wording.slopes[own] - wording.means[own] @ wording.slopes[own])
        for name, own in contrasts.places.items()
    }
    found = []
    for name in sorted(dataset.features, key=lambda name: -float(reach[name])):
        every = contrasts.of(name)
        several = len(dataset.design.levels.get(name, ())) > 2 or any(c.seasonal for c in every)
        told = wording.sentences(name, every, contrasts.places[name], several)
        found.append(Association(name, told, several or len(told) < len(every)))
    return found


class _Wording:
    def __init__(self, moment: Moment) -> None:
        self.dataset = dataset = moment.run.dataset
        data, coefficients = dataset.train.compressed, shown_coefficients(moment)
        self.intercept, self.slopes, self.means = coefficients[0], coefficients[1:], data.mean[:-1]
        design, target = dataset.design, dataset.selection.target
        self.relative = design.transform is LOG or design.loss.counts
        self.subject: object = target
        if design.positive is not None:
            words = {"name": target, "level": design.positive}
            self.subject = say("the probability that {name} is {level}", **words)
        self.penalized = moment.run.has(Need.SHRINKAGE)
        # The intervals are those of the optimum, so they fit no other θ.
        settled = moment.outcome is Outcome.CONVERGED and moment.run.has(Need.INFERENCE)
        fit = dataset.problem.fit
        self.sure = Uncertainty.of(fit) if settled and not fit.is_exact else None
        diagnosis = diagnosis_of(dataset) if self.sure else None
        self.robust = diagnosis if is_uneven(dataset, diagnosis) else None

    def sentences(
        self, name: str, contrasts: list[Contrast], places: list[int], several: bool
    ) -> tuple[Message, ...]:
        if not self.dataset.train.compressed.varies[places].any():
            return (say("{name} never varies, so it tells nothing.", name=name),)
        if self.penalized and not self.slopes[places].any():
            return (say("The penalty leaves {name} out of the model.", name=name),)
        with np.errstate(all="ignore"):
            if several or len(contrasts) > _MOST_SENTENCES:
                ranked = sorted(contrasts, key=lambda c: -abs(c.step @ self.slopes[places]))
                trends, seasons = ([c for c in ranked if c.seasonal is s] for s in (False, True))
                contrasts = trends[: 1 if several else _MOST_SENTENCES] + seasons[:1]
            return tuple(self._sentence(each, places) for each in contrasts)

    def _sentence(self, contrast: Contrast, places: list[int]) -> Message:
        step, exact = contrast.step, self.dataset.problem.fit
        words = {"change": contrast.words, "target": self.subject}
        idle = exact.idle[places]
        if not self.penalized and (np.abs(step @ idle) > 1e-6 * np.abs(step) @ np.abs(idle)).any():
            return say(
                "Where {change}, these rows cannot tell the difference in {target} from that of "
                "other features.",
                **words,
            )
        shift, margin = float(step @ self.slopes[places]), 0.0
        if self.sure:
            error = self.sure.residual_deviation * length(step @ self.sure.whitening[places])
            robust = self.robust.robust_error(step, places) if self.robust else np.nan
            margin = self.sure.critical_t * float(error if np.isnan(robust) else robust)
        base = self.intercept + contrast.start @ self.slopes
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
        """The differences: in percent for a logged target, whatever the base."""
        design = self.dataset.design
        if self.relative:
            return 100 * np.expm1(shifts)
        if design.transform is None and design.loss.hypothesis is None:
            return shifts
        return design.prediction(base + shifts) - design.prediction(np.array([base]))

    def _amount(self, value: float, signed: bool = False) -> str:
        sign = "+" if signed and value > 0 else ""
        if self.relative:
            return f"{sign}{format_number(value, 3)}%"
        if self.dataset.design.loss.classes:
            return sign + str(say("{amount} points", amount=format_number(100 * value, 3)))
        return sign + with_unit(value, self.dataset.table.column(self.dataset.selection.target))
