"""Flags or Python keywords → a selection. What was asked for is either done or refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.messages import Message, UserError, say
from explorer.study.data.changes import as_read, changes_of, parted, with_formula
from explorer.study.data.defaults import choose, default_features, guess_target
from explorer.study.data.filters import passing
from explorer.study.data.selection import COLUMN_SHAPING, Selection, with_reading
from explorer.study.data.shaping import with_names
from explorer.tables.note import quoted
from explorer.tables.table import Table, find_name


def with_new_columns(table: Table, asked: Mapping[str, str] | Sequence[str] | str) -> Table:
    """The table with new columns, each as NAME=FORMULA or as a name and its formula in a dict."""
    asked = [asked] if isinstance(asked, str) else asked
    for name, text in asked.items() if isinstance(asked, Mapping) else map(parted, map(str, asked)):
        if name in changes_of(table).formulas:
            raise UserError(say("Another column is already named “{name}”.", name=name))
        table = with_formula(table, str(name), str(text))
    return table


def requested(
    table: Table,
    target: str | None = None,
    features: Sequence[str] | None = None,
    warn: Callable[[Message], object] = lambda message: None,
    **asked: Any,
) -> Selection:
    """The selection asked for. Columns may go by position, and lists and dicts stand for tuples.

    `warn` is told of a target that had to be assumed.
    """
    declared = Selection.declarations()
    for key in asked.keys() & declared.keys():
        asked[key] = declared[key].form.from_flag(asked[key])
        declared[key].check(asked[key])
    if "baseline" in asked:
        asked["baseline"] = tuple(_parted(table, *pair) for pair in asked["baseline"])
    asked |= with_names(asked, lambda name: table.column(name).name)
    if target is None:
        taken = *(features or ()), *filter(None, map(asked.get, ("weights", "group", "exposure")))
        target = _unnamed_target(table, [table.column(name).name for name in taken], warn)
    selection = replace(
        choose(table, target, table.names if features is None else features), **asked
    )
    if features is None:
        selection = replace(selection, features=_unnamed_features(table, selection))
    _check_all_used(selection, asked)
    passing(table, selection.where, typed=True)
    excluded = selection.exclude_lines  # `setdiff1d` would hash every line of the table
    if absent := sorted({*excluded} - {*table.lines[np.isin(table.lines, excluded)].tolist()}):
        raise UserError(
            say(
                "These lines hold no row of the table: {lines}. Its rows run from line {first} to "
                "{last}.",
                lines=tuple(absent),
                first=str(table.lines[0]),
                last=str(table.lines[-1]),
            )
        )
    return selection


def _unnamed_target(table: Table, taken: list[str], warn: Callable[[Message], object]) -> str:
    guess = guess_target(table := as_read(table), taken)
    if guess.assumed is None:
        error = say(
            "Which column do you want to predict? Name it with --target, or target= in Python. "
            "The likeliest are: {names}.",
            names=quoted(guess.likely),
        )
        raise UserError(with_reading(error, table.columns[-1]))
    if not guess.plain:
        warn(
            say(
                "The target is “{name}”, because it comes last. To predict another column, name "
                "it with --target, or target= in Python.",
                name=guess.assumed,
            )
        )
    return guess.assumed


def _unnamed_features(table: Table, selection: Selection) -> tuple[str, ...]:
    """The defaults, and any column that a flag shapes. A date may give only its calendar."""
    dates = {name for name, _part in selection.calendar}
    shaped = {name for key in ("transform", "power", "pool") for name, _ in getattr(selection, key)}
    paired = {*selection.categories, *dict(selection.baseline), *sum(selection.interact, ())}
    wanted = {*default_features(table, selection), *shaped, *(paired - dates)} - {selection.target}
    return tuple(name for name in table.names if name in wanted)


def _parted(table: Table, column: str, level: str) -> tuple[str, str]:
    """COL=LEVEL, cut again where its last “=” belongs to the level, as in income=<=50K."""
    shorter, rest = column, level
    while find_name(table.names, shorter) is None and "=" in shorter:
        shorter, _equals, tail = shorter.rpartition("=")
        rest = f"{tail}={rest}"
    return shorter, rest


def _check_all_used(selection: Selection, asked: dict[str, Any]) -> None:
    """Refuse the shaping of an unused column, which a selection would silently forget."""
    for key in COLUMN_SHAPING:
        for item in asked.get(key, ()):
            if unused := selection.unused_in(key, item):
                words = {"name": unused[0], "flag": Selection.declarations()[key].flag}
                raise UserError(
                    say("“{name}” is not a feature, so {flag} cannot apply to it.", **words)
                )
