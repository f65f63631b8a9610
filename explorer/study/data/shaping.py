"""Changes to the shape of a model, each giving a new selection."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from explorer.study.data.filters import Test
from explorer.study.data.selection import Selection
from explorer.study.data.terms.calendar import DATE_PARTS

T = TypeVar("T")
POOL_SIZES = 2, 5, 10, 20, 50, 100, 500  # on offer
_OF_NUMBERS = "transform", "power"
_OF_ROWS = "holdout", "split", "seed", "where", "fill", "weights", "group"


def transformed(selection: Selection, column: str, transform: str | None) -> Selection:
    if transform:
        selection = as_categories(selection, column, on=False)
    return replace(selection, transform=_assigned(selection.transform, column, transform))


def powered(selection: Selection, column: str, highest: int | None) -> Selection:
    """Set a column's highest power. None leaves it to the degree."""
    if highest:
        selection = as_categories(selection, column, on=False)
    return replace(selection, power=_assigned(selection.power, column, highest))


def pooled(selection: Selection, column: str, least: int | None) -> Selection:
    """Pool the categories with fewer rows. The baseline may be one of them, so it is forgotten."""
    plain = with_baseline(selection, column, None)
    return replace(plain, pool=_assigned(selection.pool, column, least))


def interacting(selection: Selection, first: str, second: str, on: bool = True) -> Selection:
    pair = (second, first) if (second, first) in selection.interact else (first, second)
    return replace(selection, interact=_switched(selection.interact, pair, on))


def partners(selection: Selection, column: str) -> tuple[str, ...]:
    """The columns that this one interacts with."""
    return tuple(b if a == column else a for a, b in selection.interact if column in (a, b))


def with_calendar(selection: Selection, column: str, part: str, on: bool = True) -> Selection:
    if not on:
        selection = with_baseline(selection, column, None)  # it may be one of this part's
    return replace(selection, calendar=_switched(selection.calendar, (column, part), on))


def with_baseline(selection: Selection, column: str, level: str | None) -> Selection:
    """Set a baseline. A date has one for each part of its calendar, and keeps the others'."""
    parts = (DATE_PARTS[part] for name, part in selection.calendar if name == column)
    own = next((part for part in parts if level and part.find(level) is not None), None)
    kept = [(c, v) for c, v in selection.baseline if c != column or (own and own.find(v) is None)]
    return replace(selection, baseline=(*kept, (column, level)) if level else tuple(kept))


def as_categories(selection: Selection, column: str, on: bool = True) -> Selection:
    if on == (column in selection.categories):
        return selection
    categories = _switched(selection.categories, column, on)
    plain = {
        key: _assigned(getattr(selection, key), column, None) for key in (*_OF_NUMBERS, "pool")
    }
    return replace(with_baseline(selection, column, None), categories=categories, **plain)  # type: ignore[arg-type]


def with_loss(selection: Selection, loss: str) -> Selection:
    """Change the loss, and drop what shaped the target for the old one."""
    plain = transformed(selection, selection.target, None)
    return replace(plain, loss=loss, positive=None, exposure=None)


def filtered(selection: Selection, test: Test, on: bool = True) -> Selection:
    return replace(selection, where=_switched(selection.where, test, on))


def excluding(selection: Selection, lines: Iterable[int], on: bool = True) -> Selection:
    now, chosen = {*selection.exclude_lines}, {*map(int, lines)}
    return replace(selection, exclude_lines=tuple(now | chosen if on else now - chosen))


def without(selection: Selection, columns: Iterable[str]) -> Selection:
    """Drop every term that these columns give."""
    gone = {*columns}
    return replace(
        selection,
        features=tuple(name for name in selection.features if name not in gone),
        calendar=tuple(pair for pair in selection.calendar if pair[0] not in gone),
    )


def with_rows_since(proposed: Selection, then: Selection, now: Selection) -> Selection:
    """A change that was proposed for `then`, on the rows that the user has chosen since."""
    untouched = [key for key in _OF_ROWS if getattr(proposed, key) == getattr(then, key)]
    added = {*proposed.exclude_lines} - {*then.exclude_lines}
    kept = {key: getattr(now, key) for key in (*untouched, "exclude_lines")}
    return excluding(replace(proposed, **kept), added)


def renamed(selection: Selection, names: Mapping[str, str]) -> Selection:
    return replace(selection, **with_names(selection.stored(), lambda name: names.get(name, name)))


def with_names(values: Mapping[str, Any], name_of: Callable[[str], str]) -> dict[str, Any]:
    """Those of a selection's fields that name columns, with each name replaced."""
    changed: dict[str, Any] = {}
    for key, value in values.items():
        if key in ("target", "weights", "group", "exposure"):
            changed[key] = value and name_of(value)
        elif key in ("features", "categories"):
            changed[key] = tuple(map(name_of, value))
        elif key == "interact":
            changed[key] = tuple(tuple(map(name_of, pair)) for pair in value)
        elif key in (*_OF_NUMBERS, "calendar", "baseline", "where", "pool"):
            changed[key] = tuple((name_of(column), *rest) for column, *rest in value)
    return changed


def _assigned(
    pairs: tuple[tuple[str, T], ...], column: str, value: T | None
) -> tuple[tuple[str, T], ...]:
    others = tuple(pair for pair in pairs if pair[0] != column)
    return others if value is None else (*others, (column, value))


def _switched(items: tuple[T, ...], item: T, on: bool) -> tuple[T, ...]:
    return (*items, item) if on else tuple(each for each in items if each != item)
