"""The equation and the table of θ, as they are shown."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, _, format_number, say, say_count, shortened, shown_name
from explorer.messages.numbers import UNDEFINED
from explorer.model.losses.base import Score
from explorer.model.losses.logistic import ACCURACY
from explorer.model.plan import SETTLED
from explorer.model.record import Outcome
from explorer.model.scaling import RAW
from explorer.model.validation.scheme import LEAVE_ONE_OUT
from explorer.study.data.selection import Selection
from explorer.study.data.terms import (
    LOG,
    Date,
    Design,
    Level,
    Number,
    Season,
    Term,
    Transformed,
    symbol,
)
from explorer.study.explain.metrics import Metrics, Scores
from explorer.study.run import Moment, Need, Run

_ROUNDING = 1e-13
_R2_PLACES = 12
_UNIT_LETTERS = 12
_NUMBER_LETTERS = 12


@dataclass(frozen=True)
class TextTable:
    """A small table in words, with the row's name first."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @staticmethod
    def of(columns: Mapping[str, Sequence[str]]) -> "TextTable":
        return TextTable((*columns,), (*zip(*columns.values(), strict=True),))

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.header, zip(*self.rows, strict=True), strict=True))


def term_names(run: Run) -> list[str]:
    """A name for each θ."""
    return [_("intercept"), *(term.label for term in run.dataset.terms)]


def parameter_names(run: Run) -> list[str]:
    return [f"{symbol(index)} {name}" for index, name in enumerate(term_names(run))]


def shown_optimum(run: Run) -> Floats:
    """θ* in the data's own units, with 0 for what is only rounding; NaN where there is none."""
    data, exact = run.dataset.train.compressed, run.exact
    effects = np.abs(exact) * np.append(1.0, data.magnitude[:-1])
    return np.where(effects <= _ROUNDING * np.fmax.reduce(effects), 0.0, exact)


def shown_coefficients(moment: Moment) -> Floats:
    """A θ that has settled on an exact 0 shows as 0, not as the 1e-9 left of its start."""
    settled = moment.run.bowl.distance(moment.theta) <= 10 * SETTLED
    return np.where(settled & (shown_optimum(moment.run) == 0), 0.0, moment.coefficients)


def signed_sum(
    values: Sequence[float], factors: Sequence[str], number: Callable[[float], str], minus: str
) -> str:
    """values[0] + values[1]·factors[0] + …, with each sign between the terms."""
    text = number(values[0])
    for value, factor in zip(values[1:], factors, strict=False):
        text += f" {minus if value < 0 else '+'} {number(abs(value))}{factor}"
    return text


def equation(target: str, names: Sequence[str], values: Sequence[float], room: int | None) -> str:
    """The equation to six figures, with as many terms as fit in about `room` letters."""
    factors = [f"·{name}" for name in names]
    if room:
        used = np.cumsum([len(factor) + _NUMBER_LETTERS for factor in factors]) + len(target)
        factors = factors[: max(1, int(np.searchsorted(used, room)))]
    rest = " + …" if len(factors) < len(names) else ""
    return f"{shown_name(target)} = {signed_sum(values, factors, format_number, '−')}{rest}"


def equation_pieces(moment: Moment) -> list[str]:
    """The whole equation, in the pieces between which a line may break."""
    terms, (first, *rest) = _equation_terms(moment)
    start = f"{moment.run.dataset.fitted_name} = {format_number(first)}"
    pairs = zip(rest, terms, strict=True)
    return [
        start,
        *(
            f"{'−' if v < 0 else '+'} {format_number(abs(v))}·{term.factor(shown=True)}"
            for v, term in pairs
        ),
    ]


def _equation_terms(moment: Moment) -> tuple[list[Term], list[float]]:
    """The terms that no penalty holds at 0. The values start with the intercept."""
    intercept, *values = shown_coefficients(moment).tolist()
    kept = [bool(value) or not moment.run.has(Need.SPARSITY) for value in values]
    return [*compress(moment.run.dataset.terms, kept)], [intercept, *compress(values, kept)]


def equation_at(moment: Moment, room: int | None = None) -> str:
    """The equation. If cut short, it starts with its shaped terms, so that a change shows."""
    terms, values = _equation_terms(moment)
    selection, factors = moment.run.dataset.selection, [term.factor(shown=True) for term in terms]
    text = equation(moment.run.dataset.fitted_name, factors, values, room)
    if not text.endswith("…") or not (shaped := _shaped_columns(selection)):
        return text

    def rank(at: int) -> tuple[bool, bool]:
        term = terms[at]
        return not any(map(term.uses, shaped)), type(term) in (Number, Date, Level)

    order = sorted(range(len(factors)), key=rank)
    values = [values[0], *(values[at + 1] for at in order)]
    return equation(moment.run.dataset.fitted_name, [factors[at] for at in order], values, room)


def _shaped_columns(selection: Selection) -> set[str]:
    pairs = *selection.transform, *selection.power, *selection.calendar, *selection.baseline
    return {*selection.categories, *(pair[0] for pair in pairs), *chain(*selection.interact)}


def theta_grid(moment: Moment) -> TextTable:
    values, design = shown_coefficients(moment), moment.run.dataset.design
    columns = (moment.theta, values, shown_optimum(moment.run))
    scaled = moment.run.settings.scaling != RAW
    header = _("term"), _("θ (scaled)") if scaled else "θ", _("real units"), _("exact")
    rows = tuple(
        (name, *map(format_number, figures))
        for name, *figures in zip(parameter_names(moment.run), *columns, strict=True)
    )
    if design.transform is not LOG:
        return TextTable(header, rows)
    changes = ["", *(str(percentage(design, at, v) or "") for at, v in enumerate(values[1:]))]
    rows = tuple((*row, change) for row, change in zip(rows, changes, strict=True))
    return TextTable((*header, _("as a percentage")), rows)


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
    header = [str(say("{score} as fitted", score=score.title)) for score in fitted]
    header += [f"{score.title}{unit * score.in_units}" for score in own]

    def cells(name: object, scores: Scores) -> tuple[str, ...]:
        original = scores.get("original") or {} if fitted else scores
        pairs = *((score, scores) for score in fitted), *((score, original) for score in own)
        return str(name), *(_figure(s, of[s.name]) if s.name in of else blank for s, of in pairs)

    rows = [cells(_("training"), metrics.train)]
    if metrics.cv is not None and outcome is Outcome.CONVERGED:
        rows.append(cells(kind_of_validation(metrics.cv), metrics.cv))
    if metrics.holdout is not None:
        rows.append(cells(_("hold-out"), metrics.holdout))
    if (share := metrics.positive_share) is not None:
        level, share = design.class_names[share > 0.5], max(share, 1 - share)
        guess = say("always {level}", level=shortened(level, 12))
        rows.append((str(guess), *(_figure(s, share) if s is ACCURACY else "" for s in own)))
    return TextTable((_("rows"), *header), (*rows,))


def _figure(score: Score, value: float | None) -> str:
    """A model that predicts the mean has an R² of 0, and not what rounding leaves of it."""
    if score.in_units:
        return format_number(value, 5)
    return format_number(value and round(value, _R2_PLACES) + 0.0, 4)


def kind_of_validation(cv: Scores) -> Message:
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


_LARGEST_EXPONENT = 700


def percentage(design: Design, index: int, coefficient: float) -> Message | None:
    """How the target changes with this term. None where the term cannot change alone."""
    term = design.terms[index]
    if design.transform is not LOG or term in design.compounded:
        return None
    match term:
        case Transformed(transform=LOG.name):
            return say("{change} per +1%", change=percent_change(coefficient * math.log(1.01)))
        case Date():
            return say("{change} a year", change=percent_change(coefficient * 365.25))
        case Number():
            return say("{change} per unit", change=percent_change(coefficient))
        case Level() | Season():
            change = percent_change(coefficient)
            return say("{change} against {baseline}", change=change, baseline=term.baseline_name)
    return None


def percent_change(logarithm: float) -> str:
    """The change that adds this much to a logarithm."""
    change = 100 * math.expm1(min(logarithm, _LARGEST_EXPONENT))
    return f"{'+' * (change > 0)}{format_number(change, 3)}%"
