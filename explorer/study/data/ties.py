"""Columns that arithmetic ties to a target: its recodings, and the sums that hold it.

A strong predictor is no tie. Only what holds exactly, to the digits that were written, counts.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import Message, say
from explorer.notation import Operation
from explorer.study.data.formulas.parser import NewColumn
from explorer.study.data.terms.expression import Expression, Input
from explorer.tables.options import Kind
from explorer.tables.table import Column

SAMPLE_ROWS = 500
MOST_PARTS = 60  # the nearest columns, among which a sum is looked for
MOST_ROWS = 2 / 3  # the share in which a sum must hold
FEWEST_SUMMED, FEWEST_RECODED, FEWEST_BANDED = 4, 12, 40  # in fewer rows, it may be chance
_FEW_VALUES = 10
_ROWS_A_BAND = 5
_ROUNDING = 0.03  # of a column's size, past which a difference is not put down to rounding
_FORMULAS = np.positive, np.log, np.log1p, np.sqrt, np.square, np.reciprocal
_RANK_NAME = re.compile(r"(?i)rank|posi[tçc]|percentil")


def by_formula(new: Sequence[NewColumn], target: str) -> dict[str, Message]:
    """What the target is computed from, and all that is computed from those or from it."""
    roots = {target}
    for each in new[::-1]:
        roots.update(_amounts(each.tree) or each.reads if each.name in roots else ())
    made_of = say("The target “{name}” is computed from it.", name=target)
    found = dict.fromkeys(roots - {target}, made_of)
    for each in new:
        if each.name not in roots and {target, *found} & {*each.reads}:
            found[each.name] = say("“{name}” is computed from the target.", name=each.name)
    return found


def _amounts(tree: Expression) -> list[str]:
    """A formula's columns, less its divisors: the area does not give price per m² away."""
    if not isinstance(tree, Operation):
        return [tree.column] if isinstance(tree, Input) else []
    operands = tree.operands[:1] if tree.operator.text == "/" else tree.operands
    return [name for operand in operands for name in _amounts(operand)]


def sampled(target: Column, columns: Sequence[Column]) -> tuple[Floats, Floats]:
    """The columns and the target, on a fixed draw of the rows that have a target."""
    known = np.flatnonzero(~np.isnan(target.values)) if target.missing else None
    count = len(target.values if known is None else known)
    rows = np.random.default_rng(0).choice(count, min(count, SAMPLE_ROWS), replace=False)
    rows = rows if known is None else known[rows]
    rows = rows[~np.isnan(target.values[rows])]  # a row of totals is blank, and not missing
    both = np.array([column.values[rows] for column in (*columns, target)]).T
    return both[:, :-1], both[:, -1]


@np.errstate(all="ignore")
def sum_of(target: Column, columns: Sequence[Column]) -> dict[Column, float]:
    """The weights with which other numbers add up to the target in most rows, if they do."""
    near = sorted(columns, key=lambda column: abs(column.position - target.position))[:MOST_PARTS]
    X, y = sampled(target, near)
    X = np.nan_to_num(X[:, : len(y) - 2])  # a spreadsheet adds a blank as 0
    if len(y) < FEWEST_SUMMED or X.shape[1] < 2 or y.min() == y.max():
        return {}
    for fitted in _trimmed_fits(X, y):
        for weights in _plain_weights(fitted):
            if _adds_up(X[:, weights != 0], weights[weights != 0], y):
                parts = sorted(np.flatnonzero(weights), key=lambda at: near[at].position)
                return {near[at]: float(weights[at]) for at in parts}
    return {}


def _trimmed_fits(X: Floats, y: Floats) -> Iterator[Floats]:
    """Least squares on all rows, then again and again on those that it fits best."""
    rows = np.column_stack([X, y])
    sizes = np.median(np.abs(rows), axis=0)
    sizes = np.where(sizes > 0, sizes, np.abs(rows).max(axis=0))
    rows = np.nan_to_num(rows / sizes)
    rows = np.nan_to_num(rows / np.abs(rows).max(axis=1, keepdims=True))  # no row dominates
    kept = rows = rows[rows.any(axis=1)]
    for turn in range(7):
        R = np.asarray(np.linalg.qr(kept, "r"))
        # A column that repeats nearer ones would share their weight, and none would be whole.
        own = np.flatnonzero(np.abs(R.diagonal()) > 1e-4 * np.linalg.norm(R[:, : len(R)], axis=0))
        own, fitted = own[own < X.shape[1]], np.zeros(X.shape[1])
        fitted[own] = np.linalg.lstsq(R[:, own], R[:, -1])[0]
        yield np.nan_to_num(fitted * sizes[-1] / sizes[:-1])
        if turn % 2:
            misfit = np.abs(rows[:, :-1] @ fitted - rows[:, -1])
        else:  # a wrong total pulls the fit to itself, and shows only in its leverage
            dense = [*own[(rows[:, own] != 0).mean(axis=0) > MOST_ROWS], -1]
            misfit = np.linalg.norm(rows[:, dense] @ np.linalg.pinv(R[:, dense]), axis=1)
        kept = rows[misfit <= np.quantile(misfit, MOST_ROWS)]


def _plain_weights(fitted: Floats) -> Iterator[Floats]:
    """The target as a sum with signs, as one part of a mean, or as a mean."""
    whole = np.rint(fitted)
    parts, added = np.count_nonzero(whole), whole[whole > 0].tolist()
    if parts > 1 and whole.min() >= -1 and ({*added} == {1} or added == [parts]):
        yield whole
    averaged = fitted > fitted.max() / 2
    if averaged.sum() > 1:
        yield averaged / averaged.sum()


def _adds_up(parts: Floats, weights: Floats, y: Floats) -> bool:
    written = (_last_digit(y) + np.abs(weights) @ [*map(_last_digit, parts.T)]) / 2
    smallest = min(y.std(), *np.abs(parts).mean(axis=0))
    holds = np.abs(parts @ weights - y) <= min(written, _ROUNDING * smallest) + 1e-6 * np.abs(y)
    needed = MOST_ROWS if len(np.unique(y)) > _FEW_VALUES else 1.0  # few values agree by chance
    # Zeros add up whatever the columns mean, so each column must hold where it has a value.
    return all(holds[values != 0].mean() >= needed for values in (y, *parts.T))


def _last_digit(values: Floats) -> float:
    """The step to which they were rounded, such as 0.01."""
    steps = (10.0**-digits for digits in range(7))
    return next((s for s in steps if np.abs(values / s - np.rint(values / s)).max() < 1e-4), 0.0)


@np.errstate(all="ignore")
def recodings(target: Column, columns: Sequence[Column]) -> list[Column]:
    """The columns that are the target in other units, in other words, in bands or as a rank."""
    X, y = sampled(target, columns)
    if len(y) < FEWEST_RECODED or y.min() == y.max():
        return []
    for at, column in enumerate(columns):
        if column.kind is Kind.TEXT:  # a level stands for the mean of its targets
            known = ~np.isnan(X[:, at])
            codes = X[known, at].astype(np.int64)
            X[known, at] = (np.bincount(codes, y[known]) / np.bincount(codes))[codes]
    order = np.argsort(y)
    X, y = X[order], y[order]
    steps = np.flatnonzero(np.diff(y))
    found = []
    for at in np.flatnonzero(_never_falls(X, steps) | _never_falls(-X, steps)).tolist():
        column, known = columns[at], ~np.isnan(X[:, at])
        a, b = X[known, at], y[known]
        if len(a) < FEWEST_RECODED or a.min() == a.max() or b.min() == b.max():
            continue
        numeric = column.kind is Kind.NUMBER
        exact = numeric and (_RANK_NAME.search(column.name) or _converts(a, b) or _converts(b, a))
        if exact or _bands(a, b) or (numeric and _bands(b, a)):
            found.append(column)
    return found


def _never_falls(X: Floats, steps: Ints) -> Flags:
    """Flag the columns where all that comes before each step is at most all that comes after."""
    before, after = np.fmax.accumulate(X)[steps], np.fmin.accumulate(X[::-1])[::-1][steps + 1]
    return np.asarray(~(before > after).any(axis=0))


def _converts(a: Floats, b: Floats) -> bool:
    """Whether b is a line in a, or in a function of it such as its log."""
    if len(np.unique(a)) <= _FEW_VALUES:
        return False
    allowed = min(_last_digit(b), _ROUNDING * b.std()) + 1e-6 * np.abs(b).max()
    for formula in _FORMULAS:
        x = formula(a) - formula(a).mean()
        if np.abs(b - b.mean() - x * (x @ b) / (x @ x)).max() <= allowed:
            return True
    return False


def _bands(labels: Floats, values: Floats) -> bool:
    """Whether the labels cut the values into bands. Groups that stand apart are a real effect."""
    counts = np.unique(labels, return_counts=True)[1]
    if min(counts.mean(), len(labels) - counts.max()) < _ROWS_A_BAND:
        return False
    order = np.argsort(values)
    gaps, cuts = np.diff(values[order]), np.diff(labels[order]) != 0
    between, within = gaps[cuts], gaps[~cuts & (gaps > 0)]
    if not (between.all() and len(within)):
        return bool(between.all())  # each label has one value
    usual = min(1.01 * within.max(), 3 * within.mean())
    return len(labels) >= FEWEST_BANDED and bool(np.median(between) <= usual)
