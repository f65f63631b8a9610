"""What a column's menu offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from explorer.messages import Message, at_most, distinct_names, say, say_count
from explorer.session.core.view_state import DATA
from explorer.session.study import OpenStudy
from explorer.study.data import shaping
from explorer.study.data.filters import find_level
from explorer.study.data.selection import MAX_DEGREE, Selection, objection
from explorer.study.data.shaping import coding_objection
from explorer.study.data.terms import DATE_PARTS, TRANSFORMS, Transform
from explorer.study.data.terms.categories import as_text
from explorer.study.explain.shape import raised
from explorer.tables.options import Kind
from explorer.tables.table import fold

_NAME_LETTERS = 40
_SORTED_FROM = 15  # a longer list is searched by its letters


@dataclass(frozen=True)
class Entry:
    """One with neither an action nor entries of its own is disabled, and its tip says why."""

    title: Message | str
    act: Callable[[], object] | None = None
    ticked: bool | None = None
    tip: Message | None = None
    entries: Sequence[Sequence["Entry"]] = ()  # in groups


def column_menu(study: OpenStudy, name: str) -> list[list[Entry]]:
    """In groups."""
    return [group for group in _Menu(study, name).groups() if group]


class _Menu:
    def __init__(self, study: OpenStudy, name: str) -> None:
        self._study, self._name = study, name
        self._selection = study.document.selection
        self._column = study.document.table.column(name)

    def groups(self) -> list[list[Entry]]:
        column, name = self._column, self._name
        show = partial(self._study.look, workspace=DATA, enlarged=None, filter_column=name)
        rows = [Entry(say("Filter the rows by it…"), show)]
        if name == self._selection.target:
            return [self._transforms(), rows]
        if reason := objection(column):
            return [[Entry(reason)], rows if column.kind is Kind.TEXT else []]
        if column.kind is Kind.TEXT:
            return [[self._baseline(), self._interactions()], rows]
        if column.kind is Kind.DATE:
            terms = [self._powers(), self._interactions(), *self._season_baseline()]
            return [self._calendar(), terms, rows]
        if name in self._selection.categories:
            return [[self._coding(), self._baseline(), self._interactions()], rows]
        return [self._transforms(), [self._powers(), self._interactions(), self._coding()], rows]

    def _does(self, change: Callable[..., Selection], *arguments: Any) -> Callable[[], None]:
        """Shaping a column that is not in the model brings it in."""

        def changed(selection: Selection) -> Selection:
            used = selection.features if change is shaping.powered else selection.inputs
            if self._name not in (*used, selection.target) and change is not shaping.with_calendar:
                names = {*selection.features, self._name}
                in_order = tuple(filter(names.__contains__, self._study.document.table.names))
                selection = replace(selection, features=in_order)
            return change(selection, self._name, *arguments)

        return partial(self._study.reshape, changed)

    def _transforms(self) -> list[Entry]:
        now = dict(self._selection.transform).get(self._name)
        plain = Entry(say("As it is"), self._does(shaping.transformed, None), now is None)
        return [plain, *(self._transform(each, each.name == now) for each in TRANSFORMS.values())]

    def _transform(self, transform: Transform, ticked: bool) -> Entry:
        values, title = self._column.values, transform.title
        act = self._does(shaping.transformed, None if ticked else transform.name)
        lost = int(np.count_nonzero(transform.refuses(values)))
        if not lost:
            return Entry(title, act, ticked)
        title = say_count(
            "{title} (leaves out {count} row)",
            "{title} (leaves out {count} rows)",
            lost,
            title=title,
        )
        possible = ticked or np.count_nonzero(transform.allows(values)) >= 2
        why = say("Those rows cannot be used, as {need}.", need=transform.need)
        return Entry(title, act if possible else None, ticked, why)

    def _powers(self) -> Entry:
        degree = self._selection.degree
        now = dict(self._selection.power).get(self._name, degree)
        entries = [
            Entry(
                say("Up to {power}", power=raised(highest)) if highest > 1 else say("None"),
                self._does(shaping.powered, None if highest == degree else highest),
                highest == now,
            )
            for highest in range(1, MAX_DEGREE + 1)
        ]
        return Entry(say("Powers"), entries=[entries])

    def _interactions(self) -> Entry:
        title, now = say("Interaction with"), shaping.partners(self._selection, self._name)
        others = [name for name in self._selection.inputs if name != self._name]
        if not others:
            return Entry(title, tip=say("Tick another feature first."))
        if len(others) >= _SORTED_FROM:
            others.sort(key=fold)
        entries = [
            Entry(short, self._does(shaping.interacting, other, other not in now), other in now)
            for other, short in zip(others, _short(others), strict=True)
        ]
        return Entry(title, entries=[entries])

    def _coding(self) -> Entry:
        declared = Selection.declarations()["categories"]
        ticked = self._name in self._selection.categories
        reason = None if ticked else coding_objection(self._column)
        act = None if reason else self._does(shaping.as_categories, not ticked)
        return Entry(declared.title, act, ticked, reason or declared.help)

    def _baseline(self) -> Entry:
        """Only a category that the training rows have can be the baseline."""
        dataset, levels = self._study.preparation.dataset, as_text(self._column).levels
        now = find_level(levels, dict(self._selection.baseline).get(self._name, ""))
        if known := dataset and dataset.design.levels.get(self._name):
            order = {level: place for place, level in enumerate(levels)}
            now, levels = known[0], tuple(sorted(known, key=lambda v: order.get(v, len(order))))
        entries = [
            Entry(short, self._does(shaping.with_baseline, level), level == now)
            for level, short in zip(levels, _short(levels), strict=True)
        ]
        return Entry(say("Baseline"), entries=[entries])

    def _calendar(self) -> list[Entry]:
        entries = []
        for key, part in DATE_PARTS.items():
            ticked = (self._name, key) in self._selection.calendar
            values = part.of(self._column.values)
            if ticked or np.fmin.reduce(values) < np.fmax.reduce(values):
                act = self._does(shaping.with_calendar, key, not ticked)
                entries.append(
                    Entry(part.title, act, ticked, Selection.declarations()["calendar"].help)
                )
            else:
                entries.append(Entry(part.title, None, False, say("It is the same in every row.")))
        return entries

    def _season_baseline(self) -> list[Entry]:
        dataset = self._study.preparation.dataset
        groups = [
            [
                Entry(
                    label := DATE_PARTS[part].labels[value],
                    self._does(shaping.with_baseline, label.english),
                    value == known[0],
                )
                for value in sorted(known)
            ]
            for (name, part), known in (dataset.design.seasons.items() if dataset else ())
            if name == self._name
        ]
        return [Entry(say("Baseline"), entries=groups)] if groups else []


def _short(names: Sequence[str]) -> list[str]:
    return distinct_names(names, at_most(_NAME_LETTERS))
