"""A column's own categories → those that a model knows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.tables.options import Kind
from explorer.tables.table import Column, fold

GAP = "(blank)"  # the category of the gaps, where they are filled
OTHER = "(other)"  # the rare categories, where they are pooled


@dataclass(frozen=True)
class Fill:
    """What stands in for a value that a column lacks: a number, or a category by its name."""

    gap: float | str | None  # None where categories are pooled, and gaps are not filled
    unseen: str | None = None


def code_label(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def as_text(column: Column) -> Column:
    """Coded numbers as categories, in the order of the numbers."""
    if column.kind is not Kind.NUMBER:
        return column
    gaps = np.isnan(column.values)
    codes = np.unique(column.values[~gaps])
    values = np.where(gaps, np.nan, np.searchsorted(codes, column.values))
    levels = tuple(map(code_label, codes))
    return replace(column, kind=Kind.TEXT, values=values, levels=levels, low=0, high=len(codes) - 1)


def recode(
    column: Column, known: Sequence[str], fill: Fill | None, *, loosely: bool
) -> tuple[Floats, Flags]:
    """Each row's place in `known`, or NaN, and whether its category is unknown.

    `loosely` lets a spelling that differs in case or spaces match, where no exact one does.
    """
    column = as_text(column)
    exact = {level: place for place, level in enumerate(known)}
    alike = {fold(level): place for level, place in exact.items()} if loosely else {}
    found = [exact.get(level, alike.get(fold(level), np.nan)) for level in column.levels]
    filled = bool(fill and fill.gap is not None)
    places = np.array([*found, exact.get(GAP, np.nan) if filled else np.nan], dtype=float)
    unknown = np.isnan(places)
    unknown[-1] &= filled
    if fill and fill.unseen is not None:
        places[unknown] = exact[fill.unseen]
    codes = np.nan_to_num(column.values, nan=-1).astype(np.int64)
    return places[codes], unknown[codes]
