"""A column's menu: transforms, powers, interactions, coding and renaming."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from explorer.messages import Message, UserError, at_most, distinct_names, say, say_count
from explorer.model.losses import LOSSES
from explorer.progress import Progress
from explorer.session.core.document import Document
from explorer.session.core.view_state import DATA
from explorer.session.editing.settings import DECLARED
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.data import changes, shaping
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.filters import find_level
from explorer.study.data.selection import MAX_DEGREE, Selection, coding_objection, objection
from explorer.study.data.shaping import renamed
from explorer.study.data.target import levels_of, loss_for
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import as_text
from explorer.study.data.terms.kinds import raised
from explorer.study.data.terms.transforms import TRANSFORMS, Transform
from explorer.study.run import Run
from explorer.tables.options import Kind
from explorer.tables.table import fold

_NAME_LETTERS = 40
_SORTED_FROM = 15  # a longer list is searched by its letters


@dataclass(frozen=True)
class MenuEntry:
    """An entry of a menu. With no action and no entries it is disabled, and its tip says why."""

    title: Message | str
    act: Callable[[], object] | None = None
    ticked: bool | None = None
    tip: Message | None = None
    entries: Sequence[Sequence["MenuEntry"]] = ()  # in groups


def column_menu(study: OpenStudy, name: str) -> list[list[MenuEntry]]:
    """The entries of a column's menu, in groups."""
    return [group for group in _Menu(study, name).groups() if group]


class _Menu:
    def __init__(self, study: OpenStudy, name: str) -> None:
        self._study, self._name = study, name
        self._table, self._selection = study.document.table, study.document.selection
        self._column = self._table.column(name)

    def groups(self) -> list[list[MenuEntry]]:
        column, name = self._column, self._name
        show = partial(self._study.look, workspace=DATA, enlarged=None, filter_column=name)
        rows = [MenuEntry(say("Filter the rows by it…"), show)]
        if name == self._selection.target:
            amount = loss_for(self._table, self._selection).quadratic
            return [self._losses(), self._transforms() if amount else [], rows]
        if column.kind is Kind.NUMBER:
            counts = loss_for(self._table, self._selection).counts
            rows += map(self._role, ("weights", "exposure") if counts else ("weights",))
        rows.append(self._role("group"))
        if reason := objection(column, name in dict(self._selection.pool)):
            return [[MenuEntry(reason)], [self._pool(), *rows] if column.kind is Kind.TEXT else []]
        if column.kind is Kind.TEXT:
            return [[self._baseline(), self._pool(), self._interactions()], rows]
        if column.kind is Kind.DATE:
            terms = [self._powers(), self._interactions(), *self._season_baseline()]
            return [self._calendar(), terms, rows]
        if name in self._selection.categories:
            return [[self._coding(), self._baseline(), self._pool(), self._interactions()], rows]
        return [self._transforms(), [self._powers(), self._interactions(), self._coding()], rows]

    def _does(self, change: Callable[..., Selection], *arguments: Any) -> Callable[[], None]:
        """An action that shapes the column, and brings it into the model if it is not there."""

        def changed(selection: Selection) -> Selection:
            used = selection.features if change is shaping.powered else selection.inputs
            if self._name not in (*used, selection.target) and change is not shaping.with_calendar:
                names = {*selection.features, self._name}
                in_order = tuple(filter(names.__contains__, self._table.names))
                selection = replace(selection, features=in_order)
            return change(selection, self._name, *arguments)

        return partial(self._study.reshape, changed)

    def _role(self, key: str) -> MenuEntry:
        """Make it the weights, exposure or groups, and no longer a feature; or undo that."""
        declared, ticked = DECLARED[key], getattr(self._selection, key) == self._name

        def changed(selection: Selection) -> Selection:
            rest = selection if ticked else shaping.without(selection, [self._name])
            column = None if ticked else self._name
            return (rest if rest.inputs else selection).changed(**{key: column})

        act = partial(self._study.reshape, changed)
        return MenuEntry(declared.title, act, ticked, declared.help)

    def _losses(self) -> list[MenuEntry]:
        """The models that this target allows, if it allows several."""
        table, column, selection = self._table, self._column, self._selection
        number, ends = column.kind is Kind.NUMBER, np.array([column.low, column.high])
        able = [
            each
            for each in LOSSES.values()
            if (levels_of(table, selection) if each.classes else number and each.allows(ends).all())
        ]
        now, reshape = loss_for(table, selection), self._study.reshape
        entries = [
            MenuEntry(e.title, partial(reshape, shaping.with_loss, e.name), e is now) for e in able
        ]
        return entries if len(entries) > 1 else []

    def _transforms(self) -> list[MenuEntry]:
        now = dict(self._selection.transform).get(self._name)
        plain = MenuEntry(say("As it is"), self._does(shaping.transformed, None), now is None)
        return [plain, *(self._transform(each, each.name == now) for each in TRANSFORMS.values())]

    def _transform(self, transform: Transform, ticked: bool) -> MenuEntry:
        values, title = self._column.values, transform.title
        act = self._does(shaping.transformed, None if ticked else transform.name)
        lost = int(np.count_nonzero(transform.refuses(values)))
        if not lost:
            return MenuEntry(title, act, ticked)
        title = say_count(
            "{title} (leaves out {count} row)",
            "{title} (leaves out {count} rows)",
            lost,
            title=title,
        )
        possible = ticked or np.count_nonzero(transform.allows(values)) >= 2
        why = say("Those rows cannot be used, as {need}.", need=transform.need)
        return MenuEntry(title, act if possible else None, ticked, why)

    def _powers(self) -> MenuEntry:
        degree = self._selection.degree
        now = dict(self._selection.power).get(self._name, degree)
        entries = [
            MenuEntry(
                say("Up to {power}", power=raised("x", highest)) if highest > 1 else say("None"),
                self._does(shaping.powered, None if highest == degree else highest),
                highest == now,
            )
            for highest in range(1, MAX_DEGREE + 1)
        ]
        return MenuEntry(say("Powers"), entries=[entries])

    def _interactions(self) -> MenuEntry:
        title, now = say("Interaction with"), shaping.partners(self._selection, self._name)
        others = [name for name in self._selection.inputs if name != self._name]
        if not others:
            return MenuEntry(title, tip=say("Tick another feature first."))
        if len(others) >= _SORTED_FROM:
            others.sort(key=fold)
        entries = [
            MenuEntry(short, self._does(shaping.interacting, other, other not in now), other in now)
            for other, short in zip(others, _short(others), strict=True)
        ]
        return MenuEntry(title, entries=[entries])

    def _coding(self) -> MenuEntry:
        declared = DECLARED["categories"]
        ticked = self._name in self._selection.categories
        reason = None if ticked else coding_objection(self._column)
        act = None if reason else self._does(shaping.as_categories, not ticked)
        return MenuEntry(declared.title, act, ticked, reason or declared.help)

    def _baseline(self) -> MenuEntry:
        """The Baseline submenu, which lists only the categories that the training rows have."""
        dataset, levels = self._study.preparation.dataset, as_text(self._column).levels
        now = find_level(levels, dict(self._selection.baseline).get(self._name, ""))
        if known := dataset and dataset.design.levels.get(self._name):
            order = {level: place for place, level in enumerate(levels)}
            now, levels = known[0], tuple(sorted(known, key=lambda v: order.get(v, len(order))))
        entries = [
            MenuEntry(short, self._does(shaping.with_baseline, level), level == now)
            for level, short in zip(levels, _short(levels), strict=True)
        ]
        return MenuEntry(say("Baseline"), entries=[entries])

    def _pool(self) -> MenuEntry:
        declared, text = DECLARED["pool"], as_text(self._column)
        dataset, now = self._study.preparation.dataset, dict(self._selection.pool).get(self._name)
        codes = text.values[dataset.train.rows.every] if dataset else text.values
        counts = np.bincount(codes[codes >= 0].astype(np.int64))
        entries = [MenuEntry(say("None"), self._does(shaping.pooled, None), now is None)]
        for least in sorted({*shaping.POOL_SIZES, now or 2}):
            rare = int(np.count_nonzero(counts[counts < least]))
            words = {"least": least, "rare": rare, "all": int(np.count_nonzero(counts))}
            title = say("Below {least} rows: {rare} of {all}", **words)
            act = self._does(shaping.pooled, least) if 0 < rare < words["all"] else None
            entries.append(MenuEntry(title, act, least == now, declared.help))
        return MenuEntry(declared.title, entries=[entries])

    def _calendar(self) -> list[MenuEntry]:
        entries = []
        for key, part in DATE_PARTS.items():
            ticked = (self._name, key) in self._selection.calendar
            values = part.of(self._column.values)
            if ticked or np.fmin.reduce(values) < np.fmax.reduce(values):
                act = self._does(shaping.with_calendar, key, not ticked)
                entries.append(MenuEntry(part.title, act, ticked, DECLARED["calendar"].help))
            else:
                same = say("It is the same in every row.")
                entries.append(MenuEntry(part.title, None, False, same))
        return entries

    def _season_baseline(self) -> list[MenuEntry]:
        dataset = self._study.preparation.dataset
        groups = [
            [
                MenuEntry(
                    label := DATE_PARTS[part].labels[value],
                    self._does(shaping.with_baseline, label.english),
                    value == known[0],
                )
                for value in sorted(known)
            ]
            for (name, part), known in (dataset.design.seasons.items() if dataset else ())
            if name == self._name
        ]
        return [MenuEntry(say("Baseline"), entries=groups)] if groups else []


def positive_levels(study: OpenStudy) -> tuple[Sequence[str], str | None]:
    """The levels of a target of classes, and the one that counts as 1 if that is settled."""
    table, selection = study.document.table, study.document.selection
    dataset = study.preparation.dataset
    if dataset and dataset.design.negative is not None:
        return sorted(dataset.design.class_names), dataset.design.positive
    if (dataset and dataset.design.positive is None) or not loss_for(table, selection).classes:
        return (), None
    levels = levels_of(table, selection)
    return levels, selection.positive or (levels[1] if len(levels) == 2 else None)


def choose_positive(study: OpenStudy, level: str | None = None) -> None:
    """Choose the level that counts as 1. With no level, swap the two."""
    levels, now = positive_levels(study)
    level = level or (now and next(each for each in levels if each != now))
    study.reshape(lambda selection: selection.changed(positive=level))


def _short(names: Sequence[str]) -> list[str]:
    return distinct_names(names, at_most(_NAME_LETTERS))


def rename_column(session: Session, column: str, name: str) -> None:
    """Rename a column on a worker, since each run's rows are prepared again."""
    study, document = session.current, session.current.document
    if column not in document.table.names:
        return
    try:
        table = changes.with_name(document.table, column, name)
    except UserError as error:
        session.fail(error)
        return
    if table.names == document.table.names:
        return

    def done(result: Document) -> None:
        if study.document is document:
            study.edit(lambda document: result)
        elif study is session.study:  # it was edited meanwhile
            rename_column(session, column, name)

    session.jobs.start(say("Renaming"), lambda p: _renamed(document, column, name, p), done)


def _renamed(document: Document, column: str, name: str, progress: Progress) -> Document:
    every = {document.table, *(run.dataset.table for run in document.runs)}
    tables = {t: changes.with_name(t, column, name) if column in t.names else t for t in every}
    names = {column: tables[document.table].names[document.table.names.index(column)]}
    datasets: dict[Dataset, Dataset] = {}
    for old in {run.dataset for run in document.runs}:
        new = prepare(tables[old.table], renamed(old.selection, names), progress, old.draws)
        datasets[old] = replace(new, problem=old.problem)  # runs on one bowl are drawn together
    runs = tuple(
        Run(datasets[run.dataset], run.settings, run.number, run.name, run.hidden, run.descent)
        for run in document.runs
    )
    selection = renamed(document.selection, names)
    return replace(document, table=tables[document.table], selection=selection, runs=runs)
