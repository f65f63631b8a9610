"""The choices that decide which rows and columns a model sees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from explorer.declared import Declared, Number, OneOf, setting
from explorer.messages import Message, UserError, say
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

MAX_DEGREE = 10
MAX_LEVELS = 100
SPLITS = {"random": say("at random"), "last": say("the last")}


@dataclass(frozen=True)
class Selection(Declared):
    target: str
    features: tuple[str, ...]
    holdout: float = setting(
        0.0,
        Number("FRACTION", 0, math.nextafter(1, 0), step=0.05),
        say("Hold-out"),
        say("Keep this share of the rows out of training, to test the model on new ones."),
        refusal=say("The hold-out must be a fraction from 0 to below 1, such as 0.2."),
    )
    split: str = setting(
        "random",
        OneOf(SPLITS),
        say("Held rows"),
        say("For a time series, hold out the last rows."),
        refusal=say("The split must be one of: {names}.", names=(*SPLITS,)),
    )
    degree: int = setting(
        1,
        Number("K", 1, MAX_DEGREE, whole=True, step=1),
        say("Degree"),
        say("Add the powers of each numeric feature, to fit a curve."),
        refusal=say("The degree must be from 1 to {limit}.", limit=MAX_DEGREE),
    )
    seed: int = 0  # follows the settings' seed

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.holdout or self.split != "random":
            # Two selections of the same rows must be equal, or the rows would be prepared again.
            object.__setattr__(self, "seed", 0)


def targets(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind is Kind.NUMBER]


def choose(
    table: Table, target: str | None = None, features: Sequence[str] | None = None
) -> Selection:
    """Columns as a user names them, with the defaults for those left out."""
    chosen = _default_target(table) if target is None else table.column(target)
    if features is not None:
        return Selection(chosen.name, (*dict.fromkeys(table.column(f).name for f in features),))
    others = [column for column in table.columns if column is not chosen and not column.is_id]
    numbers = [column.name for column in others if column.kind is Kind.NUMBER]
    dates = [column.name for column in others if column.kind is Kind.DATE]
    return Selection(chosen.name, tuple(numbers or dates))


def retarget(table: Table, selection: Selection, target: str) -> Selection:
    """Features that the user picked stay; default ones follow the target."""
    features = tuple(name for name in selection.features if name != target)
    if not features or selection.features == choose(table, selection.target).features:
        features = choose(table, target).features
    return replace(selection, target=target, features=features)


def _default_target(table: Table) -> Column:
    numeric = targets(table)
    if not numeric:
        raise UserError(
            say(
                "{name} has no numeric column to predict. If it should, set the separator, the "
                "header row or the decimal mark in the reading options.",
                name=table.source.name,
            )
        )
    return ([column for column in numeric if not column.is_id] or numeric)[-1]


def objection(column: Column) -> Message | None:
    """Why this column cannot be a feature."""
    if column.kind is Kind.EMPTY:
        return say("“{name}” has no values.", name=column.name)
    if len(column.levels) > MAX_LEVELS:
        return say(
            "“{name}” has {levels} different values, and each would need a θ of its own. "
            "A text feature may have {limit} at most.",
            name=column.name,
            levels=len(column.levels),
            limit=MAX_LEVELS,
        )
    return None


def check(table: Table, selection: Selection) -> None:
    target = table.column(selection.target)
    if target.kind is not Kind.NUMBER:
        raise UserError(say("The target “{name}” is not a column of numbers.", name=target.name))
    if not selection.features:
        raise UserError(say("No feature is chosen. Choose at least one column to predict from."))
    if selection.target in selection.features:
        raise UserError(say("“{name}” cannot be both the target and a feature.", name=target.name))
    for name in selection.features:
        if reason := objection(table.column(name)):
            raise UserError(reason)
