"""The target and the features that a table opens with, and why the other columns are left out."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from functools import wraps
from itertools import islice
from pathlib import PurePath
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Ints
from explorer.declared import AUTO
from explorer.messages import Message, UserError, say
from explorer.study.data.changes import new_columns
from explorer.study.data.selection import Selection, with_reading
from explorer.study.data.target import can_be_target
from explorer.study.data.ties import by_formula, recodings, sum_of
from explorer.tables.note import quoted
from explorer.tables.options import NO_HEADER, Kind
from explorer.tables.table import Column, Table

T = TypeVar("T")

FEW_COLUMNS = 3
LIKELY_TARGETS = 5
MOST_LEVELS = 30
ROWS_A_LEVEL = 8

# Names are matched as lower-case words.
_TARGET_NAME = re.compile(
    r"y( ?\d)?|y( \w+){2,}|(.* )?(target|alvo)|label|response|resposta|outcome|output"
)
_OUTCOME_NAME = re.compile(
    r"\b(price|value|sales|salary|wage|profit|revenue|cost|charges|rent"
    r"|pre[cç]o|valor|vendas|sal[aá]rio|lucro|receita|custo|aluguel)\b"
)
_CALENDAR_NAME = re.compile(r"\b(year|yr|ano|month|mnth|m[eê]s)\b")
_SPLIT_NAME = re.compile(r"(is )?(train|training|test|treino|teste|split)( set)?")
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def words(name: str) -> str:
    return _WORD_BREAK.sub(" ", name).strip().lower()


def _cached(work: Callable[[Table, str], T]) -> Callable[[Table, str], T]:
    """Cache answers for as long as the table lives, and no longer: it may be huge."""
    known: WeakKeyDictionary[Table, dict[str, T]] = WeakKeyDictionary()

    @wraps(work)
    def cached(table: Table, target: str) -> T:
        answers = known.setdefault(table, {})
        if target not in answers:
            answers[target] = work(table, target)
        return answers[target]

    return cached


# The target


@dataclass(frozen=True)
class Guess:
    """What a table is meant to predict."""

    likely: tuple[str, ...]  # the likeliest first
    plain: bool  # whether the first may be taken without a word
    assumed: str | None  # what is taken where nobody can be asked


def targets(table: Table) -> list[Column]:
    """The columns that a model can be fitted to. Text that never repeats has no classes."""
    able = filter(can_be_target, table.columns)
    return [c for c in able if not 2 < len(c.levels) == table.data_count - c.missing]


def guess_target(table: Table, taken: Collection[str] = ()) -> Guess:
    """Rank the likely targets. The columns that are `taken` have another use."""
    every = [column for column in targets(table) if len(column.levels) <= 2] or targets(table)
    possible = [column for column in every if column.name not in taken] or every
    if not possible:
        raise _no_target(table)
    small = len(table.columns) <= FEW_COLUMNS or table.layout.header_row == NO_HEADER
    claims = _claims(table, small)
    outer = next((c for c in table.columns if not c.is_id), None), table.columns[-1]

    def is_fair(column: Column) -> bool:
        inner = column.levels and not (claims[column] or column in outer)  # such as sex or smoker
        return claims[column] == _Claim.STATED or (not inner and _is_fair(table, column))

    # Fairness takes a fit to judge, so a wide table's columns are judged only as far as needed.
    last, first = (next(filter(is_fair, way), possible[-1]) for way in (possible[::-1], possible))
    ends = [first, last] if (first.low, first.high) == (0, 1) and not small else [last, first]
    ranked = sorted(dict.fromkeys([*ends, *possible[::-1]]), key=lambda column: -claims[column])
    likely = [*islice(filter(is_fair, ranked), LIKELY_TARGETS)]
    if not likely or (small and sum(map(_varies, table.columns)) < 2):
        likely, last = possible[-1:], possible[-1]
    best, final = likely[0], table.columns[-1]
    named = [column for column in likely if claims[column] == claims[best] != _Claim.NONE]
    names = tuple(column.name for column in likely)
    sure = len(named) == 1 and (claims[best] == _Claim.STATED or best is last)
    if claims[best] < _Claim.STATED and (_Claim.STATED in claims.values() or final.mixed):
        return Guess(names, False, None)  # what is meant may be a column that cannot be fitted
    if sure or (taken and len(possible) == 1):
        return Guess(names, True, best.name)
    if small:
        return Guess(names, best is last, last.name)
    if final.name not in names and _is_sum(table, final):
        names = (names[0], final.name, *names[1:])  # never assumed, but often meant
    undisputed = last is final and is_fair(final) and len(named) != 1 and not final.levels
    return Guess(names, False, last.name if undisputed else None)


class _Claim(IntEnum):
    """How strongly a column's name says that it is the target."""

    NONE = 0
    HINTED = 1
    STATED = 2


def _claims(table: Table, small: bool) -> dict[Column, _Claim]:
    file = words(PurePath(table.source.name).stem)
    names = [words(column.name) for column in table.columns]
    last_number = next((c for c in table.columns[::-1] if c.kind is Kind.NUMBER), None)
    claims = {}
    for column, name, before in zip(table.columns, names, ["", *names], strict=False):
        coordinate = (before, name) == ("x", "y") and column is not last_number
        own = not small and name.replace(" ", "") == file.replace(" ", "") and _is_measure(column)
        labels = len(column.levels) > 2 and not column.mixed
        if own or (_TARGET_NAME.fullmatch(name) and not (coordinate or labels)):
            claims[column] = _Claim.STATED
        else:
            hinted = _OUTCOME_NAME.search(name) or f" {name} " in f" {file} "
            claims[column] = _Claim.HINTED if hinted else _Claim.NONE
    return claims


def _is_fair(table: Table, column: Column) -> bool:
    """Whether it is no id, constant, year or month, flag of training rows, or sum of others."""
    flag = (column.low, column.high) == (0, 1) and _SPLIT_NAME.fullmatch(words(column.name))
    return _is_measure(column) and not (flag or _is_calendar(column) or _is_sum(table, column))


def _is_sum(table: Table, column: Column) -> bool:
    named = column.kind is Kind.NUMBER and table.layout.header_row != NO_HEADER
    return named and {*_sum(table, column.name).values()} == {1}


def _is_measure(column: Column) -> bool:
    return _varies(column) and not column.is_id and len(column.levels) <= 2


def _varies(column: Column) -> bool:
    return column.low < column.high


def _is_calendar(column: Column) -> bool:
    name = words(column.name)
    in_range = (column.low, column.high) == (1, 12) or 1500 <= column.low <= column.high <= 2200
    return bool(_CALENDAR_NAME.fullmatch(name) or (in_range and _CALENDAR_NAME.search(name)))


def _no_target(table: Table) -> UserError:
    error = say(
        "{name} has no numeric column to predict. If it should, set the separator, the "
        "header row or the decimal mark in the reading options.",
        name=table.source.name,
    )
    mixed = [column for column in table.columns if column.mixed]
    return UserError(with_reading(error, mixed[-1]) if mixed else error)


# The features


class Reason(Enum):
    """Why a column is no default feature. Those that can change the answer most come first."""

    GIVEAWAY = say("giveaway")
    GAPS = say("many gaps")
    MIXED = say("numbers and text")
    LEVELS = say("many categories")
    DATE = say("date")
    ID = say("id")
    CONSTANT = say("constant")
    EMPTY = say("empty")


def _flaw(table: Table, column: Column) -> Reason | None:
    """What rules a column out, whatever the target."""
    levels, rows = len(column.levels), table.data_count - column.missing
    if not rows:
        return Reason.EMPTY
    if not _varies(column):
        return Reason.CONSTANT
    crowded = levels > MOST_LEVELS or (levels > 2 and table.data_count < ROWS_A_LEVEL * levels)
    if column.mixed and (crowded or levels == rows):
        return Reason.MIXED
    if column.is_id or levels == rows:
        return Reason.ID
    return Reason.LEVELS if crowded else None


def _sound(table: Table, target: str) -> list[Column]:
    return [c for c in table.columns if c.name != target and not _flaw(table, c)]


@_cached
def _sum(table: Table, target: str) -> dict[Column, float]:
    return sum_of(table.column(target), [c for c in _sound(table, target) if c.kind is Kind.NUMBER])


@_cached
def ties(table: Table, target: str) -> Mapping[str, Message]:
    """The columns from which the target can be worked out, each with how."""
    chosen = table.column(target)
    others = [column for column in _sound(table, target) if column.kind is not Kind.DATE]
    found = {
        column.name: say("“{name}” is the target in another form.", name=column.name)
        for column in recodings(chosen, others)
        if not _is_calendar(column)  # with which any steady trend keeps step
    }
    found |= by_formula(new_columns(table), target)
    numbers = [column for column in others if column.kind is chosen.kind is Kind.NUMBER]
    while parts := sum_of(chosen, [column for column in numbers if column.name not in found]):
        added = [column.name for column, weight in parts.items() if weight > 0]
        rest = [column.name for column, weight in parts.items() if weight < 0]
        why = say("The target is made up of {names}.", names=quoted(c.name for c in parts))
        if len(added) == 1:
            why = say("“{name}” adds the target to {names}.", name=added[0], names=quoted(rest))
        found |= dict.fromkeys(added, why)
    return found


@_cached
def giveaways(table: Table, target: str) -> Mapping[str, Message]:
    """The target's ties, unless there is nothing else to predict it from."""
    tied = ties(table, target)
    return tied if any(column.name not in tied for column in _sound(table, target)) else {}


@_cached
def candidates(table: Table, target: str) -> tuple[str, ...]:
    """Every column that advice may add, dates and columns with gaps among them."""
    return tuple(c.name for c in _sound(table, target) if c.name not in giveaways(table, target))


def spare_rows(rows: int) -> int:
    """The rows that gaps may cost: one in ten. A small table loses a row sooner than a column."""
    return max(rows // 10, min(rows // 3, 2))


def left_out(table: Table, selection: Selection) -> dict[str, Reason]:
    """The columns that are no default features for the selection's target, each with why."""
    reasons = _reasons(table, selection.target)
    return {n: why for n, why in reasons.items() if not (selection.fill and why is Reason.GAPS)}


def remarks(table: Table, selection: Selection) -> dict[str, Reason]:
    """The reasons to show beside a list of columns. A giveaway keeps its own once it is chosen."""
    used = {*selection.inputs, selection.weights, selection.group}
    reasons = left_out(table, selection).items()
    return {name: why for name, why in reasons if name not in used or why is Reason.GIVEAWAY}


def misleading(table: Table, selection: Selection) -> set[str]:
    """The columns that choosing “all” skips."""
    reasons = left_out(table, selection).items()
    crowded = {column.name for column in table.columns if len(column.levels) > 100}
    return crowded | {name for name, why in reasons if why in (Reason.ID, Reason.GIVEAWAY)}


@_cached
def _reasons(table: Table, target: str) -> Mapping[str, Reason]:
    others = [column for column in table.columns if column.name != target]
    reasons = {column.name: flaw for column in others if (flaw := _flaw(table, column))}
    reasons |= dict.fromkeys(giveaways(table, target), Reason.GIVEAWAY)
    kept = [column for column in others if column.name not in reasons]
    if not kept:  # a few rows a category are better than no model, and a fit explains a constant
        most = min(table.data_count / 2, MOST_LEVELS)
        few = {column.name for column in others if len(column.levels) <= most}
        weak = Reason.LEVELS, Reason.CONSTANT
        return {name: why for name, why in reasons.items() if not (why in weak and name in few)}
    if any(column.kind is Kind.NUMBER for column in kept):
        reasons |= {column.name: Reason.DATE for column in kept if column.kind is Kind.DATE}
    kept = [column for column in kept if column.name not in reasons]
    return reasons | dict.fromkeys(_gappiest(table.column(target), kept), Reason.GAPS)


def _gappiest(target: Column, columns: Sequence[Column]) -> list[str]:
    """The columns with most gaps, until nine rows in ten remain of all that any choice keeps."""
    if not any(column.missing for column in columns):
        return []
    fullest = min(columns, key=lambda column: column.missing)
    rows = ~(np.isnan(target.values) | np.isnan(fullest.values))
    gaps = {c.name: np.flatnonzero(np.isnan(c.values) & rows) for c in columns if c.missing}
    return costly(gaps, int(np.count_nonzero(rows)))


def costly(gaps: Mapping[str, Ints], rows: int) -> list[str]:
    """The gappiest columns, without which few rows would be lost. `gaps` has each one's rows."""
    by_row, worst = np.bincount(np.concatenate([*gaps.values()])), []
    for name in sorted(gaps, key=lambda name: -len(gaps[name])):
        if np.count_nonzero(by_row) <= spare_rows(rows):
            break
        worst.append(name)
        by_row[gaps[name]] -= 1
    return worst


def default_features(table: Table, selection: Selection) -> tuple[str, ...]:
    unused = {selection.target, *selection.roles, *left_out(table, selection)}
    return tuple(name for name in table.names if name not in unused)


def choose(
    table: Table, target: str | None = None, features: Sequence[str] | None = None
) -> Selection:
    """A selection of the columns that a user names, with the defaults for what they leave out."""
    chosen = Selection(
        guess_target(table).likely[0] if target is None else table.column(target).name, ()
    )
    if features is None:
        return replace(chosen, features=default_features(table, chosen))
    return replace(chosen, features=(*dict.fromkeys(table.column(f).name for f in features),))


def retarget(table: Table, selection: Selection, target: str) -> Selection:
    """Change the target. Picked features stay, giveaways aside; default ones follow the target."""
    gone = {target, *giveaways(table, target)}
    features = tuple(name for name in selection.features if name not in gone)
    if not features or selection.features == default_features(table, selection):
        features = default_features(table, replace(selection, target=target))
    own = {} if target == selection.target else {"loss": AUTO, "positive": None, "exposure": None}
    return selection.changed(target=target, features=features, **own)
