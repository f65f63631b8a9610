"""The equation and the table of θ as they are shown, also beside those of an earlier file."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from operator import attrgetter

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, _, format_number, say, shown_name
from explorer.messages.numbers import UNDEFINED
from explorer.model.plan import SETTLED
from explorer.model.scaling import RAW
from explorer.study.data.selection import Selection
from explorer.study.data.terms.design import Design, symbol
from explorer.study.data.terms.expression import Notation, written
from explorer.study.data.terms.kinds import Date, Level, Numeric, Season, Term, Transformed
from explorer.study.data.terms.transforms import LOG
from explorer.study.run import Moment, Need, Run
from explorer.tables.table import fold

_ROUNDING = 1e-13
_LARGEST_EXPONENT = 700
_NUMBER_LETTERS = 12
# Next month's file may write a column's name in other capitals.
_KEYS = Notation(attrgetter("text"), lambda read: fold(read.column), str)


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
    """θ in the data's own units. One that has settled on an exact 0 shows as 0, not as 1e-9."""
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
    pieces = [f"{moment.run.dataset.fitted_name} = {format_number(first)}"]
    for value, term in zip(rest, terms, strict=True):
        sign = "−" if value < 0 else "+"
        pieces.append(f"{sign} {format_number(abs(value))}·{term.factor(shown=True)}")
    return pieces


def _equation_terms(moment: Moment) -> tuple[list[Term], list[float]]:
    """The terms that no penalty holds at 0. The values start with the intercept."""
    intercept, *values = shown_coefficients(moment).tolist()
    kept = [bool(value) or not moment.run.has(Need.SPARSITY) for value in values]
    return [*compress(moment.run.dataset.terms, kept)], [intercept, *compress(values, kept)]


def equation_at(moment: Moment, room: int | None = None) -> str:
    """The equation. If cut short, it starts with its shaped terms, so that a change shows."""
    terms, values = _equation_terms(moment)
    selection = moment.run.dataset.selection
    most = max(2, room) if room else None  # of thousands of terms, word only those that could fit
    factors = [term.factor(shown=True) for term in terms[:most]]
    text = equation(moment.run.dataset.fitted_name, factors, values, room)
    if not text.endswith("…") or not (shaped := _shaped_columns(selection)):
        return text

    def rank(at: int) -> tuple[bool, bool]:
        term = terms[at]
        return not any(map(term.uses, shaped)), type(term) in (Numeric, Date, Level)

    order = sorted(range(len(terms)), key=rank)[:most]
    values = [values[0], *(values[at + 1] for at in order)]
    factors = [terms[at].factor(shown=True) for at in order]
    return equation(moment.run.dataset.fitted_name, factors, values, room)


def _shaped_columns(selection: Selection) -> set[str]:
    pairs = *selection.transform, *selection.power, *selection.calendar, *selection.baseline
    return {*selection.categories, *(pair[0] for pair in pairs), *chain(*selection.interact)}


def theta_grid(moment: Moment) -> TextTable:
    run, values, design = moment.run, shown_coefficients(moment), moment.run.dataset.design
    theta = _("θ (scaled)") if run.settings.scaling != RAW else _("θ")
    figures = {theta: moment.theta, _("real units"): values, _("exact"): shown_optimum(run)}
    columns = {_("term"): parameter_names(run)}
    columns |= {title: [*map(format_number, each)] for title, each in figures.items()}
    if design.transform is LOG:
        changes = (_percentage(design, at, value) for at, value in enumerate(values[1:]))
        columns[_("as a percentage")] = ["", *(str(change or "") for change in changes)]
    return TextTable.of(columns)


def _percentage(design: Design, index: int, coefficient: float) -> Message | None:
    """How the target changes with this term. None where the term cannot change alone."""
    term = design.terms[index]
    if design.transform is not LOG or term in design.compounded:
        return None
    match term:
        case Transformed(transform=LOG.name):
            return say("{change} per +1%", change=_percent_change(coefficient * math.log(1.01)))
        case Date():
            return say("{change} a year", change=_percent_change(coefficient * 365.25))
        case Numeric():
            return say("{change} per unit", change=_percent_change(coefficient))
        case Level() | Season():
            change = _percent_change(coefficient)
            return say("{change} against {baseline}", change=change, baseline=term.baseline_name)
    return None


def _percent_change(logarithm: float) -> str:
    """The change that adds this much to a logarithm."""
    change = 100 * math.expm1(min(logarithm, _LARGEST_EXPONENT))
    return f"{'+' * (change > 0)}{format_number(change, 3)}%"


@dataclass(frozen=True)
class Earlier:
    """The exact answer on the table that was replaced. Studies store these fields by name."""

    file: str
    rows: int
    target: str  # as it was fitted
    terms: tuple[tuple[str, str, float], ...]  # a key, a name and a coefficient; intercept first

    @staticmethod
    def of(run: Run) -> "Earlier":
        dataset = run.dataset
        keys = ["", *map(_key, dataset.terms)]
        terms = zip(keys, term_names(run), shown_optimum(run).tolist(), strict=True)
        name, target = dataset.table.source.name, dataset.response
        return Earlier(name, dataset.train.count, target, tuple(terms))


def side_by_side(earlier: Earlier, run: Run) -> TextTable:
    """The old and the new coefficients. A term that only one has is listed too."""
    now = Earlier.of(run)
    alike = fold(now.target) == fold(earlier.target)
    before = {key: value for key, _name, value in earlier.terms if alike}
    after = {key: value for key, _name, value in now.terms}
    names = {key: name for key, name, _value in now.terms}
    names |= {key: name for key, name, _value in earlier.terms if key not in names}
    # One name stands twice where its baseline has changed, as when the new file lacks the old one.
    twice = {name for name, count in Counter(names.values()).items() if count > 1}
    for key, name in names.items():
        if name in twice:
            baseline = _("new baseline") if key in after else _("old baseline")
            names[key] = f"{name} ({baseline})"
    rows = ((name, *_figures(before.get(key), after.get(key))) for key, name in names.items())
    return TextTable((_("term"), _("old"), _("new"), _("change"), _("change (%)")), tuple(rows))


def _key(term: Term) -> str:
    """A term's key: alike in every language, and only where the coefficients mean the same."""
    baselines = [t.baseline for t in (term, *term.parts) if isinstance(t, Level | Season)]
    return f"{written(term.expression, _KEYS)} {baselines}"


def _figures(before: float | None, after: float | None) -> tuple[str, ...]:
    both = format_number(before), format_number(after)
    if before is None or after is None:
        return *both, UNDEFINED, UNDEFINED
    change = 0.0 if abs(after - before) <= 1e-10 * abs(before) else after - before
    sign = "+" * (change > 0)
    share = f"{sign}{format_number(100 * change / abs(before), 3)}%" if before else UNDEFINED
    return *both, sign + format_number(change, 3), share
