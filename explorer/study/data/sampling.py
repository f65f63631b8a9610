"""The rows that a plot of a large table draws: a random few, and those that stand out."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.linalg.compress import block_threads
from explorer.model.linalg.leverage import left_out_errors, leverage
from explorer.model.problem import Problem
from explorer.model.rows import blocks
from explorer.study.data.terms import TermRows

MOST_POINTS = 2_000  # a moving scatter of more costs too much a frame
_EACH_END, _MOST_AT_ENDS, _MOST_MISFITS = 5, 200, 20
_LEVERAGE_WORK = 2e9  # rows × terms²


class RowSample(NamedTuple):
    rows: Ints  # of the table
    X: Floats
    y: Floats


def plotted(rows: TermRows, sample: RowSample, count: int, problem: Problem) -> RowSample:
    """The rows to draw: `count` of the sample, then the extreme and influential ones it missed."""
    if len(rows) <= count:
        return sample
    drawn, design, every = sample.rows[:count], rows.design, rows.every
    columns = [rows.y, *(rows.values[name] for name in design.columns if name not in design.levels)]
    missed = np.append(extremes(columns, drawn, rows.index), every[_misfits(rows, problem)])
    shown = np.append(drawn, np.setdiff1d(missed, drawn))
    return RowSample(shown, *rows.of(shown).take(slice(None)))


def extremes(columns: Iterable[Floats], drawn: Ints, among: Ints | None = None) -> Ints:
    """The rows at the ends of each column, beyond those drawn. The farthest out come first."""
    found, reaches = [np.empty(0, np.int64)], [np.empty(0)]
    for values in columns:
        own = values if among is None else values[among]
        low, high = (edge.reduce(values[drawn]) for edge in (np.fmin, np.fmax))
        beyond = np.flatnonzero((own < low) | (own > high))
        beyond = beyond[np.argsort(own[beyond])]
        ends = np.union1d(beyond[:_EACH_END], beyond[-_EACH_END:])
        found.append(ends if among is None else among[ends])
        with np.errstate(all="ignore"):
            reaches.append(np.maximum(low - own[ends], own[ends] - high) / (high - low))
    return np.concatenate(found)[np.argsort(-np.concatenate(reaches))[:_MOST_AT_ENDS]]


@np.errstate(all="ignore")
def _misfits(rows: TermRows, problem: Problem) -> Ints:
    """The rows with the largest errors, and with the largest Cook's distances."""
    fit, affordable = problem.fit, len(rows) * problem.fit.rank**2 <= _LEVERAGE_WORK
    sizes = np.zeros((2, len(rows)), dtype=np.float32)
    with block_threads(len(fit.coefficients)):
        for which in blocks(len(rows)):
            (X, y), w = rows.take(which), rows.weights(which)
            e = problem.loss.residuals(y, X @ fit.coefficients + fit.intercept) / (fit.rmse or 1.0)
            sizes[0, which] = e = np.abs(fit.weighed(e, w))
            if affordable:
                h = leverage(fit.whitened(X, w))
                sizes[1, which] = left_out_errors(e, h) * np.sqrt(h)
    return np.argpartition(sizes[: 1 + affordable], -_MOST_MISFITS)[:, -_MOST_MISFITS:].ravel()
