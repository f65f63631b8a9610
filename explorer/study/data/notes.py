"""What a user should know about the rows and columns behind a fit."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import Message, joined, say, say_count
from explorer.messages.message import LISTED_ITEMS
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
from explorer.study.data.terms import DATE_PARTS, GAP, OTHER, Design, Power, Term, Transform
from explorer.study.data.ties import sampled
from explorer.tables.note import Note, Offer, noted, quoted
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_CODES_GAIN = 0.1  # of R², from which it matters whether whole numbers are codes
_ROWS_A_CODE = 5
_CATEGORY_NAME = re.compile(
    r"\b((sub)?class|type|group|category|region|origin|zone|status|treatment|block|code"
    r"|classe|tipo|grupo|categoria|regi[aã]o|origem|zona|uf|tratamento|bloco)$"
)


class _Aside(Note):
    """A note that helps to read the answer, and could not change it."""


def _aside(message: Message) -> Message:
    return _Aside(message.template, message.values, message.plural)


def ranked(told: Sequence[Message]) -> tuple[Message, ...]:
    """Doubts about the reading, the columns, the rows and the fit, in that order; then asides."""
    return tuple(sorted(told, key=lambda note: isinstance(note, _Aside)))


def lines_of(table: Table, rows: Ints) -> tuple[int, ...]:
    """As many as a message lists, and one more to earn its ellipsis."""
    return tuple(table.lines[rows[: LISTED_ITEMS + 1]].tolist())


def about_reading(table: Table, selection: Selection) -> list[Message]:
    used = [table.column(name) for name in lineage(new_columns(table), selection.columns)]
    # A column of numbers that was read as text is no default, so its note matters even unused.
    told_of = [column for column in table.columns if column.mixed or column in used]
    told = [*table.notes, *(note for column in told_of for note in column.notes)]
    shaped = {*selection.categories, *dict(selection.power), *dict(selection.transform)}
    told += _about_left_out(table, selection)
    target = table.column(selection.target)
    for name in selection.features:
        told += [] if name in shaped else _about_codes(table.column(name), target)
    if not giveaways(table, selection.target):  # those are the verdict's to name
        tied = ties(table, selection.target)
        told += [tied[name] for name in selection.features if name in tied][:1]
    return told


def _about_left_out(table: Table, selection: Selection) -> list[Message]:
    """Whoever chose the features knows which they left out."""
    if not {*default_features(table, selection)} <= {*selection.features}:
        return []
    reasons, told, used = remarks(table, selection), [], {*selection.features}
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
        told.append(_aside(note) if reason in (Reason.ID, Reason.CONSTANT, Reason.EMPTY) else note)
    return told


def _about_codes(column: Column, target: Column) -> list[Message]:
    """1, 2 and 3 for three regions would be fitted as if the third were thrice the first."""
    named = _CATEGORY_NAME.search(words(column.name))
    small = column.low in (0, 1) and 2 <= column.high <= MOST_LEVELS
    if column.kind is not Kind.NUMBER or not (named or small):
        return []
    X, y = sampled(target, [column])
    x, y = X[~np.isnan(X)], y[~np.isnan(X[:, 0])]
    codes = np.unique(x)
    if (codes % 1).any() or not 3 <= len(codes) <= min(len(x) / 2, MOST_LEVELS):
        return []
    if not (named or _gain_as_codes(x, y) > _CODES_GAIN):
        return []
    message = say(
        "“{name}” holds only the whole numbers from {low} to {high}. If they are codes and not "
        "amounts, treat them as categories.",
        name=column.name,
        low=int(column.low),
        high=int(column.high),
    )
    offer = Offer(say("Treat as categories"), selection={"categories": (column.name,)})
    return [noted(message, offer, column.name)]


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


def about_dates(table: Table, selection: Selection) -> list[Message]:
    return [
        _aside(say("“{name}” is a date, counted in days since 1970-01-01.", name=name))
        for name in selection.features
        if table.column(name).kind is Kind.DATE
    ]


def about_gaps(table: Table, rows: Ints, gaps: Mapping[str, int], target: str) -> Message:
    message = say_count(
        "{count} row was left out for a missing value in {columns}: line {lines}.",
        "{count} rows were left out for missing values in {columns}: lines {lines}.",
        len(rows),
        columns=counted(gaps),
        lines=lines_of(table, rows),
    )
    saves_rows = len(rows) > gaps.get(target, 0)  # a target is never filled
    fill = Offer(say("Fill the gaps"), selection={"fill": True})
    return noted(message, fill if saves_rows else None)


def about_domain(table: Table, rows: Ints, name: str, transform: Transform) -> Message:
    return say_count(
        "{count} row was left out for its “{name}”, as {need}: line {lines}.",
        "{count} rows were left out for their “{name}”, as {need}: lines {lines}.",
        len(rows),
        name=name,
        need=transform.need,
        lines=lines_of(table, rows),
    )


def about_fills(table: Table, design: Design, used: Flags) -> list[Message]:
    medians, categories = [], {}
    for name, fill in design.fills.items():
        column = table.column(name)
        gaps = int(np.count_nonzero(np.isnan(column.values) & used)) if column.missing else 0
        if gaps and fill.gap == GAP:
            categories[name] = gaps
        elif gaps and isinstance(fill.gap, float):
            value = format_day(fill.gap) if column.kind is Kind.DATE else fill.gap
            medians.append(
                say("“{name}” ({gaps}, set to {value})", name=name, gaps=gaps, value=value)
            )
    told = [
        say("Gaps take the training median in {columns}.", columns=tuple(medians)),
        say("Gaps are the category “{gap}” in {columns}.", gap=GAP, columns=counted(categories)),
    ]
    return [*compress(told, (medians, categories))]


def too_few_rows(count: int, gaps: Mapping[str, int]) -> Message:
    if gaps:
        return say_count(
            "A fit needs at least 2 rows, and {count} is complete. Values are missing in "
            "{columns}.",
            "A fit needs at least 2 rows, and {count} are complete. Values are missing in "
            "{columns}.",
            count,
            columns=counted(gaps),
        )
    if not count:
        return say("A fit needs at least 2 rows, and this table has none.")
    return say("A fit needs at least 2 rows, and this table has only one.")


def counted(gaps: Mapping[str, int]) -> tuple[Message, ...]:
    return tuple(say("“{name}” ({missing})", name=name, missing=n) for name, n in gaps.items())


def about_unseen(table: Table, rows: Ints, filled: bool) -> list[Message]:
    if not len(rows):
        return []
    if filled:
        return [
            say_count(
                "{count} held-out row has a category unseen in training, which counts as the "
                "commonest: line {lines}.",
                "{count} held-out rows have a category unseen in training, which counts as the "
                "commonest: lines {lines}.",
                len(rows),
                lines=lines_of(table, rows),
            )
        ]
    return [
        say_count(
            "{count} held-out row is not scored, as no training row has its category: "
            "line {lines}.",
            "{count} held-out rows are not scored, as no training row has their category: "
            "lines {lines}.",
            len(rows),
            lines=lines_of(table, rows),
        )
    ]


def about_fit(
    selection: Selection, design: Design, data: Compressed, exact: LeastSquares
) -> list[Message]:
    terms = design.terms
    told = [*map(_aside, _about_baselines(design))]
    told += [
        _aside(
            say(
                "Categories of “{name}” with fewer than {least} rows are pooled as “{other}”.",
                name=name,
                least=least,
                other=OTHER,
            )
        )
        for name, least in selection.pool
        if OTHER in design.levels.get(name, ())
    ]
    with_terms = {*design.columns}
    constant = [term.label for term, varies in zip(terms, data.varies, strict=False) if not varies]
    constant += [name for name in selection.features if name not in with_terms]
    constant += [
        DATE_PARTS[part].operator.text.format(name)
        for name, part in selection.calendar
        if (name, part) not in design.seasons
    ]
    if constant:
        told.append(
            say_count(
                "{names} is constant, so it explains nothing and its coefficient is 0.",
                "{names} are constant, so they explain nothing and their coefficients are 0.",
                len(constant),
                names=_quoted(constant),
            )
        )
    if exact.freedom <= 0:
        told.append(
            say(
                "With {parameters} parameters and only {rows} rows, least squares can pass "
                "through every row. That says nothing of how it predicts new ones.",
                parameters=len(terms) + selection.intercept,
                rows=data.count,
            )
        )
    elif exact.collinear.any():
        told.append(_about_collinear([*compress(terms, exact.collinear)], exact.idle.shape[1]))
    if design.through_origin:
        origin = say(
            "The fit has no intercept: where every term is 0, as at a baseline category, so is its "
            "sum. Features are scaled but not shifted. R² and F compare it with 0 and not with the "
            "mean, so they cannot be set beside those of a fit with an intercept."
        )
        told.append(_aside(origin))
    if not data.varies[-1]:
        told.append(
            say(
                "The target “{name}” is constant: it never changes, so R² is undefined.",
                name=selection.target,
            )
        )
    if design.transform:
        told.append(_aside(about_medians(selection.target, design.transform)))
    return told


def _about_baselines(design: Design) -> list[Message]:
    """Many share one note, so that they do not bury the others."""
    pairs: list[tuple[str, object]] = [(name, known[0]) for name, known in design.levels.items()]
    told = []
    if len(pairs) > 2:
        every = ", ".join(f"{name}={baseline}" for name, baseline in pairs)
        told, pairs = [say("Categories are measured against these: {levels}.", levels=every)], []
    pairs += [(name, DATE_PARTS[part].labels[at[0]]) for (name, part), at in design.seasons.items()]
    return told + [
        say("The categories of “{name}” are measured against “{baseline}”.", name=n, baseline=b)
        for n, b in pairs
    ]


def about_classes(target: str, design: Design) -> Message:
    words = {"name": target, "level": design.positive}
    return _aside(say("The model gives the probability that “{name}” is “{level}”.", **words))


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
