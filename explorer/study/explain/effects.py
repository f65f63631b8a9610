"""Each feature's association with the target, in plain sentences.

Every sentence compares two cases that differ in one feature, so one rule reads any shape of model.
"""

import math
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, _, format_number, say
from explorer.messages.numbers import format_day
from explorer.model.inference.statistics import Uncertainty
from explorer.model.linalg.compress import length
from explorer.model.record import Outcome
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.design import Design
from explorer.study.data.terms.kinds import Power, Season, Term
from explorer.study.data.terms.transforms import LOG
from explorer.study.explain.coefficients import shown_coefficients
from explorer.study.explain.statistics import diagnosis_of, is_uneven
from explorer.study.run import Moment, Need
from explorer.tables.options import Kind
from explorer.tables.table import Column

_MOST_SENTENCES = 3  # a feature gives its trend, then its largest differences
_LOW_TO_HIGH = 0.1, 0.5, 0.9
_MOST_CONDITIONS = 8  # levels of the other feature in an interaction
_SPANS = {365.25: say("a year"), 30: say("30 days"), 1: say("a day"), 1 / 24: say("an hour")}


@dataclass(frozen=True)
class Association:
    """How the target goes with one feature. Its categories have one sentence and a picture."""

    feature: str
    sentences: tuple[Message, ...]
    pictured: bool


@dataclass(frozen=True, eq=False)
class _Contrast:
    """Two cases that differ in one feature alone."""

    words: Message  # to follow "Where"
    start: Floats  # the first case's row of X
    step: Floats  # to the second case, in the places of the feature's terms
    seasonal: bool
    near: list[int]  # the places of the terms that the two cases set


@dataclass(frozen=True)
class _Move:
    words: Message
    first: float
    second: float
    part: str | None = None  # of a date: only its terms move


def effects(moment: Moment) -> list[Association]:
    """Each feature's association. The one that moves the prediction most comes first."""
    dataset, wording = moment.run.dataset, _Wording(moment)
    contrasts, X = _Contrasts(dataset), dataset.train.sample.X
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
        self.subject = subject(design, target)
        self.penalized = moment.run.has(Need.SHRINKAGE)
        # The intervals are those of the optimum, so they fit no other θ.
        settled = moment.outcome is Outcome.CONVERGED and moment.run.has(Need.INFERENCE)
        fit = dataset.problem.fit
        self.sure = Uncertainty.of(fit) if settled and not fit.is_exact else None
        diagnosis = diagnosis_of(dataset) if self.sure else None
        self.robust = diagnosis if is_uneven(dataset, diagnosis) else None

    def sentences(
        self, name: str, contrasts: list[_Contrast], places: list[int], several: bool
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

    def _sentence(self, contrast: _Contrast, places: list[int]) -> Message:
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
        middle, *ends = self._differences(contrast, shift + np.array([0, -margin, margin])).tolist()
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
        words["amount"] = say("{amount} higher", amount=amount)
        if middle < 0:
            words["amount"] = say("{amount} lower", amount=amount)
        if not self.sure:
            return say("Where {change}, {target} tends to be {amount}.", **words)
        words["low"], words["high"] = map(self._amount, sorted([abs(low), abs(high)]))
        return say(
            "Where {change}, {target} tends to be {amount} (95% interval: {low} to {high}).",
            **words,
        )

    def _differences(self, contrast: _Contrast, shifts: Floats) -> Floats:
        """The differences in the target's units; in percent for a logged target or a count."""
        design, train = self.dataset.design, self.dataset.train
        if self.relative:
            return 100 * np.expm1(shifts)
        if design.transform is None and design.loss.hypothesis is None:
            return shifts
        z, w = np.array([self.intercept + contrast.start @ self.slopes]), None
        if design.loss.classes:  # a typical row's probability may be near 0, where nothing moves it
            (rows, X, _y), near = train.sample, contrast.near
            own = (contrast.start[near] - X[:, near]) @ self.slopes[near]
            z = self.intercept + X @ self.slopes + own
            w = None if train.rows.w is None else train.rows.w[rows]
        changes = design.prediction(z + shifts[:, None]) - design.prediction(z)
        means: Floats = np.average(changes, axis=1, weights=w)
        return means

    def _amount(self, value: float, signed: bool = False) -> str:
        sign = "+" if signed and value > 0 else ""
        if self.relative:
            return f"{sign}{format_number(value, 3)}%"
        if self.dataset.design.loss.classes:
            return sign + _("{amount} points", amount=format_number(100 * value, 3))
        return sign + with_unit(value, self.dataset.table.column(self.dataset.selection.target))


class _Contrasts:
    """Chooses the pairs of cases that show each feature's effect."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._design = dataset, dataset.design
        self.places: dict[str, list[int]] = {name: [] for name in dataset.features}
        for place, term in enumerate(dataset.terms):
            for needed in term.inputs:
                self.places[needed.column].append(place)
        self._typical = {name: self._usual(name) for name in dataset.features}
        self._row = self._design.matrix({k: np.array([v]) for k, v in self._typical.items()})[0]

    def of(self, name: str) -> list[_Contrast]:
        """A feature's contrasts, each at several values of any that it interacts with."""
        terms, found = self._design.terms, []
        partners = {each.column: None for at in self.places[name] for each in terms[at].inputs}
        del partners[name]
        conditions = [each for other in partners for each in self._conditions(other)]
        for move in self._moves(name):
            if not conditions:
                found.append(self._compare(name, move, {}))
            for other, fixed in conditions:
                words = say("{change} (with {other})", change=move.words, other=other)
                found.append(self._compare(name, replace(move, words=words), fixed))
        return found

    def _compare(self, name: str, move: _Move, fixed: Mapping[str, float]) -> _Contrast:
        own, terms = self.places[name], self._design.terms
        # Only the terms near this feature are worked out: a model may have thousands.
        columns = {each.column for at in own for each in terms[at].inputs}
        near = sorted({at for column in columns for at in self.places[column]})
        design = Design(tuple(terms[at] for at in near))
        values = {c: np.full(2, fixed.get(c, self._typical[c])) for c in design.columns}
        X = np.tile(self._row, (2, 1))
        X[:, near] = design.matrix(values | {name: np.array([move.first, move.second])})
        moves = [_part_of(terms[at], name) == move.part for at in own]
        step = np.where(moves, X[1, own] - X[0, own], 0.0)
        return _Contrast(move.words, X[0], step, bool(move.part), near)

    def _moves(self, name: str) -> Iterator[_Move]:
        if levels := self._design.levels.get(name):
            for code, level in enumerate(levels[1:], start=1):
                yield _Move(_rather(name, level, levels[0]), 0, code)
            return
        if name in self._dataset.selection.features:
            yield from self._numeric_moves(name)
        for (column, key), (baseline, *others) in self._design.seasons.items():
            if column == name:
                part, days = DATE_PARTS[key], self._typical[name] + np.arange(366 * 24) / 24
                values, called = part.of(days), _part_in_words(key, name)
                day = {v: float(days[np.argmax(values == v)]) for v in (baseline, *others)}
                for value in others:
                    words = _rather(called, part.labels[value], part.labels[baseline])
                    yield _Move(words, day[baseline], day[value], key)

    def _numeric_moves(self, name: str) -> Iterator[_Move]:
        values, column, usual = self._values(name), self._column(name), self._typical[name]
        transform, distinct = self._design.domains.get(name), np.unique(values)
        curved = any(isinstance(self._design.terms[at], Power) for at in self.places[name])
        if len(distinct) == 2 or curved or transform not in (None, LOG):
            for first, second in pairwise(self._landmarks(name)):
                words = _rather(name, _value(second, column), _value(first, column))
                yield _Move(words, first, second)
        elif transform is LOG:
            yield _Move(say("{name} is 10% higher", name=name), usual, usual * 1.1)
        elif column.kind is Kind.DATE:
            days = next((each for each in _SPANS if each <= np.ptp(values) / 2), 1 / 24)
            words = say("{name} is {time} later", name=name, time=_SPANS[days])
            yield _Move(words, usual, usual + days)
        else:
            step = _round_step(values)
            words = say("{name} is {amount} higher", name=name, amount=with_unit(step, column))
            yield _Move(words, usual, usual + step)

    def _conditions(self, name: str) -> list[tuple[str, dict[str, float]]]:
        if levels := self._design.levels.get(name):
            counts = np.bincount(self._values(name).astype(np.int64), minlength=len(levels))
            commonest = sorted(np.argsort(-counts, kind="stable")[:_MOST_CONDITIONS].tolist())
            texts = {float(code): levels[code] for code in commonest}
        else:
            marks = self._landmarks(name)
            texts = {value: _value(value, self._column(name)) for value in (marks[0], marks[-1])}
        return [(f"{name} = {text}", {name: value}) for value, text in texts.items()]

    def _landmarks(self, name: str) -> list[float]:
        """A low, a middling and a high value of the rows, rounded as far as keeps them apart."""
        values = self._values(name)
        marks = np.unique(np.quantile(values, _LOW_TO_HIGH, method="nearest"))
        if len(marks) == 1:
            marks = np.array([values.min(), values.max()])
        digits = 1 - math.floor(math.log10(float(np.diff(marks).min()) or 1.0))
        rounded = [round(mark, digits) for mark in marks.tolist()]
        inside = values.min() <= rounded[0] and rounded[-1] <= values.max() and all(rounded)
        return rounded if inside and self._column(name).kind is not Kind.DATE else marks.tolist()

    def _usual(self, name: str) -> float:
        values = self._values(name)
        if name in self._design.levels:
            return float(np.bincount(values.astype(np.int64)).argmax())
        return float(np.quantile(values, 0.5, method="nearest"))

    def _values(self, name: str) -> Floats:
        return self._dataset.values[name][self._dataset.train.sample.rows]

    def _column(self, name: str) -> Column:
        return self._dataset.table.column(name)


def subject(design: Design, target: str) -> object:
    """What the model predicts, in words."""
    if design.positive is not None:
        return say("the probability that {name} is {level}", name=target, level=design.positive)
    if design.exposure:
        return say("{name} per unit of {exposure}", name=target, exposure=design.exposure)
    return target


def with_unit(difference: float, column: Column) -> str:
    """A difference between two of the column's values, with the unit that its cells had."""
    if column.percent and difference == 1:
        return _("1 percentage point")
    if column.percent:
        return _("{amount} percentage points", amount=format_number(difference, 3))
    return _with_mark(format_number(difference, 3), column.spec.unit)


def _value(value: float, column: Column) -> str:
    if column.kind is Kind.DATE:
        return format_day(value)
    number = format_number(value)
    return f"{number}%" if column.percent else _with_mark(number, column.spec.unit)


def _with_mark(number: str, unit: str) -> str:
    is_money = any(unicodedata.category(letter) == "Sc" for letter in unit)
    return f"{unit}\u00a0{number}" if is_money else f"{number}\u00a0{unit}".rstrip("\u00a0")


def _part_in_words(part: str, name: str) -> Message:
    return {
        "month": say("the month of {name}", name=name),
        "weekday": say("the weekday of {name}", name=name),
        "hour": say("the hour of {name}", name=name),
    }[part]


def _rather(name: object, second: object, first: object) -> Message:
    return say("{name} is {second} rather than {first}", name=name, second=second, first=first)


def _round_step(values: Floats) -> float:
    """A power of ten that the rows commonly differ by."""
    low, high = np.quantile(values, [0.1, 0.9])
    spread = float(high - low) / 2 or float(np.ptp(values)) or 1.0
    step = 10.0 ** math.floor(math.log10(spread))
    return max(step, 1.0) if not (values % 1).any() else step


def _part_of(term: Term, column: str) -> str | None:
    """The part of this date that a term depends on."""
    seasons = (each for each in (term, *term.parts) if isinstance(each, Season))
    return next((each.part for each in seasons if each.column == column), None)
