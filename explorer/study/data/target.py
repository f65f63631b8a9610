"""How the target becomes y: which loss it gets, and which of its levels counts as 1."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import UserError, say
from explorer.model.linalg.compress import check_weights
from explorer.model.losses import LOGISTIC, LOSSES, POISSON, SQUARED, Loss
from explorer.study.data.filters import level_named, passing
from explorer.study.data.selection import Selection, with_reading
from explorer.study.data.terms.categories import code_label
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

MOST_CLASSES = 30
_YES_OR_NO = (0, 1), (-1, 1), (1, 2)


class Coding(NamedTuple):
    loss: Loss
    positive: str | None = None
    negative: str | None = None  # None where all the other levels count as 0


def can_be_target(column: Column) -> bool:
    few = 2 <= len(column.levels) <= MOST_CLASSES and not column.mixed
    return column.kind is Kind.NUMBER or few


def loss_for(table: Table, selection: Selection) -> Loss:
    column = table.column(selection.target)
    if selection.loss in LOSSES:
        return LOSSES[selection.loss]
    if selection.exposure:
        return POISSON
    if selection.positive is not None or column.kind is Kind.TEXT:
        return LOGISTIC
    if (column.low, column.high) not in _YES_OR_NO or selection.target in dict(selection.transform):
        return SQUARED
    counts = [np.count_nonzero(column.values == end) for end in (column.low, column.high)]
    two = sum(counts) == np.count_nonzero(~np.isnan(column.values))
    return LOGISTIC if two and min(counts) > 1 else SQUARED


def levels_of(table: Table, selection: Selection) -> list[str]:
    """The target's levels in the rows that pass the filters; none if they are too many numbers."""
    column = table.column(selection.target)
    if column.levels and not selection.where:
        return [*column.levels]
    values = column.values[passing(table, selection.where)] if selection.where else column.values
    if len(first := np.unique(values[:10_000])) > MOST_CLASSES + 1 and not column.levels:
        return []
    values = np.union1d(first, values[~np.isin(values, first)])  # the window cannot wait for a sort
    values = values[~np.isnan(values)]
    if column.levels:
        return [column.levels[int(code)] for code in values]
    return [*map(code_label, values)] if len(values) <= MOST_CLASSES else []


def coding(table: Table, selection: Selection) -> Coding:
    """The target's loss and classes. Raises UserError where it does not suit what was asked for."""
    column, loss = table.column(selection.target), loss_for(table, selection)
    words = {"name": column.name, "model": loss.title}
    if not (can_be_target(column) if loss.classes else column.kind is Kind.NUMBER):
        error = say("The target “{name}” is not a column of numbers.", **words)
        raise UserError(with_reading(error, column))
    for given, suits, setting in (
        (dict(selection.transform).get(column.name), loss.quadratic, "transform"),
        (selection.positive, loss.classes, "positive"),
        (selection.exposure, loss.counts, "exposure"),
    ):
        if given is not None and not suits:
            title = Selection.declarations()[setting].title
            raise UserError(
                say("{model} cannot take “{setting}” for its target.", setting=title, **words)
            )
    if not loss.classes:
        return Coding(loss)
    levels, wanted = levels_of(table, selection), selection.positive
    if not levels:
        raise UserError(say("“{name}” has too many different values to be classes.", **words))
    if wanted is None and len(levels) > 2:
        raise UserError(
            say(
                "“{name}” has more than two levels. Name one as --positive, to predict it against "
                "the rest: {levels}.",
                levels=(*levels,),
                **words,
            )
        )
    positive = levels[-1] if wanted is None else level_named(column, levels, wanted)
    others = [level for level in levels if level != positive]
    return Coding(loss, positive, others[0] if len(others) == 1 else None)


def response(
    table: Table, selection: Selection, target: Coding, among: Ints | slice
) -> tuple[Floats, Floats | None]:
    """The fitted y and the weights, by row of the table. The `among` rows must suit the loss."""
    column, (loss, positive, _negative) = table.column(selection.target), target
    y, w = column.values, None
    if positive is not None:
        code = column.levels.index(positive) if column.levels else float(positive)
        y = np.where(np.isnan(y), np.nan, y == code)
    if selection.multipliers:
        w = reduce(np.multiply, (table.column(name).values for name in selection.multipliers))
        check_weights(w[among])
    if selection.exposure:
        with np.errstate(all="ignore"):
            y = y / table.column(selection.exposure).values
    if not loss.allows(y[among]).all():
        raise UserError(say("{model}: {need}.", model=loss.title, need=loss.need))
    if not loss.quadratic and abs(loss.escapes(y[among]).mean()) == 1:
        alike = say(
            "Every training row has the same “{name}”, so there is nothing to learn.",
            name=selection.target,
        )
        raise UserError(alike)
    if transform := dict(selection.transform).get(selection.target):
        y = TRANSFORMS[transform].forward(y)
    return y, w
