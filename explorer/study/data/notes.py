"""What a user should know about the rows and columns behind a fit."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.declared import AUTO
from explorer.messages import Message, joined, say, say_count
from explorer.messages.numbers import format_day
from explorer.model.linalg.compress import Compressed
from explorer.model.linalg.least_squares import LeastSquares
from explorer.study.data.changes import new_columns
from explorer.study.data.defaults import (
    MOST_LEVELS,
    Reason,
    default_features,
    giveaways,
    remarks,
    ties,
    words,
)
from explorer.study.data.formulas.parser import lineage
from explorer.study.data.selection import Selection
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import GAP, OTHER
from explorer.study.data.terms.design import Design
from explorer.study.data.terms.kinds import Power, Term
from explorer.study.data.terms.transforms import Transform
from explorer.study.data.ties import sampled
from explorer.tables.note import KEPT_LINES, Lines, Note, Offer, noted, quoted
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_CODES_GAIN = 0.1  # of R², from which it matters whether whole numbers are codes
_ROWS_A_CODE = 5
_CATEGORY_NAME = re.compile(
    r"\b((sub)?class|type|group|category|region|origin|zone|status|treatment|block|code"
    r"|classe|tipo|grupo|categoria|regi[aã]o|origem|zona|uf|tratamento|bloco)$"
)


class Aside(Note):
    """A note that helps to read the answer, and could not change it."""


def _aside(message: Message) -> Message:
    return Aside(message.template, message.values, message.plural)


def lines_of(table: Table, rows: Ints) -> Lines:
    """These rows as a message counts and lists them."""
    return Lines(len(rows), table.lines[rows[:KEPT_LINES]].tolist())


def about_reading(table: Table, selection: Selection) -> Iterator[Message]:
    """The notes on the file, and on the columns that were chosen or left out."""
    used = [table.column(name) for name in lineage(new_columns(table), selection.columns)]
    yield from table.notes
    for column in table.columns:
        # A column of numbers that was read as text is no default, so its note matters even unused.
        if column.mixed or column in used:
            yield from column.notes
    yield from _about_classes(table.column(selection.target), selection)
    yield from _about_left_out(table, selection)
    shaped = {*selection.categories, *dict(selection.power), *dict(selection.transform)}
    for column in map(table.column, selection.features):
        if column.kind is Kind.DATE:
            days = say("“{name}” is a date, counted in days since 1970-01-01.", name=column.name)
            yield _aside(days)
        elif column.name not in shaped and _may_be_codes(column, table.column(selection.target)):
            yield _about_codes(column)
    if not giveaways(table, selection.target):  # those are the verdict's to name
        tied = ties(table, selection.target)
        yield from [tied[name] for name in selection.features if name in tied][:1]


def _about_classes(target: Column, selection: Selection) -> Iterator[Message]:
    name = words(target.name)
    named = _CATEGORY_NAME.search(name) or name in ("target", "label", "alvo")
    chosen = selection.loss != AUTO or selection.positive is not None or selection.exposure
    few = target.kind is Kind.NUMBER and target.low in (0, 1) and 2 <= target.high - target.low < 10
    if named and few and not chosen and not (target.values % 1 > 0).any():
        yield say(
            "“{name}” holds only the whole numbers from {low} to {high}. If they are classes, "
            "predict one against the rest: choose logistic regression in its ⋯ menu, or give "
            "--positive.",
            name=target.name,
            low=int(target.low),
            high=int(target.high),
        )


def _about_left_out(table: Table, selection: Selection) -> Iterator[Message]:
    used = {*selection.features}
    if not {*default_features(table, selection)} <= used:
        return  # whoever chose the features knows which they left out
    reasons = remarks(table, selection)
    for reason in Reason:
        names = tuple(name for name in reasons if reasons[name] is reason and name not in used)
        if not names:
            continue
        note = say("Left out ({reason}): {names}.", reason=reason.value, names=quoted(names))
        if reason is Reason.GIVEAWAY:
            note = joined(note, giveaways(table, selection.target)[names[0]])
        elif reason is Reason.GAPS:
            filled = {"fill": True, "features": names}
            note = noted(note, Offer(say("Fill the gaps"), selection=filled))
        yield _aside(note) if reason in (Reason.ID, Reason.CONSTANT, Reason.EMPTY) else note


def _about_codes(column: Column) -> Message:
    message = say(
        "“{name}” holds only the whole numbers from {low} to {high}. If they are codes and not "
        "amounts, treat them as categories.",
        name=column.name,
        low=int(column.low),
        high=int(column.high),
    )
    offer = Offer(say("Treat as categories"), selection={"categories": (column.name,)})
    return noted(message, offer, column.name)


def _may_be_codes(column: Column, target: Column) -> bool:
    """Whether its numbers may be labels: as amounts, region 3 would count as thrice region 1."""
    named = _CATEGORY_NAME.search(words(column.name))
    small = column.low in (0, 1) and 2 <= column.high <= MOST_LEVELS
    if column.kind is not Kind.NUMBER or not (named or small):
        return False
    X, y = sampled(target, [column])
    x, y = X[~np.isnan(X)], y[~np.isnan(X[:, 0])]
    codes = np.unique(x)
    few = not (codes % 1).any() and 3 <= len(codes) <= min(len(x) / 2, MOST_LEVELS)
    return few and (bool(named) or _gain_as_codes(x, y) > _CODES_GAIN)


@np.errstate(all="ignore")
def _gain_as_codes(x: Floats, y: Floats) -> float:
    """The R² that a mean for each value adds to a line, less twice what chance would add."""
    _, codes, counts = np.unique(x, return_inverse=True, return_counts=True)
    if counts.min() < _ROWS_A_CODE:  # the tail of a count, whose every stray row would be fitted
        common = counts[codes] >= _ROWS_A_CODE
        return _gain_as_codes(x[common], y[common]) if common.any() else 0.0
    unexplained = np.var(y - (np.bincount(codes, y) / counts)[codes]) / np.var(y)
    chance = unexplained * len(counts) / (len(y) - len(counts))
    return float(1 - np.corrcoef(x, y)[0, 1] ** 2 - unexplained - 2 * chance)


def about_fills(table: Table, design: Design, used: Flags) -> Iterator[Message]:
    medians, categories = [], {}
    for name, fill in design.fills.items():
        column = table.column(name)
        gaps = int(np.count_nonzero(np.isnan(column.values) & used)) if column.missing else 0
        if gaps and fill.gap == GAP:
            categories[name] = gaps
        elif gaps and isinstance(fill.gap, float):
            value = format_day(fill.gap) if column.kind is Kind.DATE else fill.gap
            told = say("“{name}” ({gaps}, set to {value})", name=name, gaps=gaps, value=value)
            medians.append(told)
    if medians:
        yield say("Gaps take the training median in {columns}.", columns=tuple(medians))
    if columns := counted(categories):
        yield say("Gaps are the category “{gap}” in {columns}.", gap=GAP, columns=columns)


def counted(gaps: Mapping[str, int]) -> tuple[Message, ...]:
    return tuple(say("“{name}” ({missing})", name=name, missing=n) for name, n in gaps.items())


def about_unseen(lines: Lines, filled: bool) -> Message:
    if filled:
        return lines.say_count(
            "{count} held-out row has a category unseen in training, which counts as the "
            "commonest: line {lines}.",
            "{count} held-out rows have a category unseen in training, which counts as the "
            "commonest: lines {lines}.",
        )
    return lines.say_count(
        "{count} held-out row is not scored, as no training row has its category: line {lines}.",
        "{count} held-out rows are not scored, as no training row has their category: "
        "lines {lines}.",
    )


def about_unsupported(lines: Lines) -> Message:
    return lines.say_count(
        "{count} held-out row is unlike any mix of the training rows, so only a penalized model "
        "scores it: line {lines}.",
        "{count} held-out rows are unlike any mix of the training rows, so only a penalized model "
        "scores them: lines {lines}.",
    )


def about_fit(
    selection: Selection, design: Design, data: Compressed, exact: LeastSquares
) -> Iterator[Message]:
    """The notes on terms that the rows cannot settle, and the asides."""
    terms, with_terms = design.terms, {*design.columns}
    constant = [term.label for term, varies in zip(terms, data.varies, strict=False) if not varies]
    constant += [name for name in selection.features if name not in with_terms]
    constant += [
        DATE_PARTS[part].operator.text.format(name)
        for name, part in selection.calendar
        if (name, part) not in design.seasons
    ]
    if constant:
        yield say_count(
            "{names} is constant, so it explains nothing and its coefficient is 0.",
            "{names} are constant, so they explain nothing and their coefficients are 0.",
            len(constant),
            names=_quoted(constant),
        )
    if exact.freedom <= 0:
        yield say(
            "With {parameters} parameters and only {rows} rows, least squares can pass "
            "through every row. That says nothing of how it predicts new ones.",
            parameters=len(terms) + selection.intercept,
            rows=data.count,
        )
    elif exact.collinear.any():
        yield _about_collinear([*compress(terms, exact.collinear)], exact.idle.shape[1])
    if not data.varies[-1]:
        yield say(
            "The target “{name}” is constant: it never changes, so R² is undefined.",
            name=selection.target,
        )
    yield from map(_aside, _about_coefficients(selection, design))


def _about_coefficients(selection: Selection, design: Design) -> Iterator[Message]:
    """What the coefficients measure, and against what."""
    if design.positive is not None:
        words = {"name": selection.target, "level": design.positive}
        yield say("The model gives the probability that “{name}” is “{level}”.", **words)
    pairs: list[tuple[str, object]] = [(name, known[0]) for name, known in design.levels.items()]
    if len(pairs) > 2:  # many share one note, so that they do not bury the others
        every, pairs = ", ".join(f"{name}={baseline}" for name, baseline in pairs), []
        yield say("Categories are measured against these: {levels}.", levels=every)
    pairs += [(name, DATE_PARTS[part].labels[at[0]]) for (name, part), at in design.seasons.items()]
    for name, baseline in pairs:
        yield say(
            "The categories of “{name}” are measured against “{baseline}”.",
            name=name,
            baseline=baseline,
        )
    for name, least in selection.pool:
        if OTHER in design.levels.get(name, ()):
            yield say(
                "Categories of “{name}” with fewer than {least} rows are pooled as “{other}”.",
                name=name,
                least=least,
                other=OTHER,
            )
    if design.through_origin:
        yield say(
            "The fit has no intercept: where every term is 0, as at a baseline category, so is its "
            "sum. Features are scaled but not shifted. R² and F compare it with 0 and not with the "
            "mean, so they cannot be set beside those of a fit with an intercept."
        )
    if design.transform:
        yield about_medians(selection.target, design.transform)


def about_medians(target: str, transform: Transform) -> Message:
    return say(
        "The model fits {fitted}. Its predictions come back in the units of “{name}”, and are "
        "medians, not means.",
        fitted=transform.of(target),
        name=target,
    )


def _about_collinear(terms: Sequence[Term], spare: int) -> Message:
    names = _quoted([term.label for term in terms])
    if any(isinstance(term, Power) for term in terms):
        return say(
            "{names} are collinear: these rows have too few different values to tell the powers "
            "apart, or a column repeats another. Lower the degree, or leave one out.",
            names=names,
        )
    return say_count(
        "{names} are collinear: they carry the same information. Their separate "
        "coefficients are arbitrary, and a row that breaks their tie has no prediction. Leave "
        "{count} out.",
        "{names} are collinear: they carry the same information. Their separate "
        "coefficients are arbitrary, and a row that breaks their tie has no prediction. {count} of "
        "them are redundant.",
        spare,
        names=names,
    )


def _quoted(names: Sequence[str]) -> tuple[Message, ...]:
    return tuple(say("“{name}”", name=name) for name in names)
