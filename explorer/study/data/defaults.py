"""The target and the features that a table opens with, and columns that need a second look."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from explorer.messages import Message, UserError, say
from explorer.study.data.selection import Selection, with_reading
from explorer.tables.note import Offer, noted, quoted
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

SAMPLE_ROWS = 500
FEWEST_ROWS = 4  # in fewer, a sum may be chance
MOST_PARTS = 60  # the columns before a sum among which its parts are looked for
MOST_CODES = 12
MOST_NAMED_CODES = 30  # under a name such as region
ROUNDING = 0.03  # of the smallest part, by which a sum may be off

# Whoever calls a column y means to predict it, however it was made.
_TARGET_NAME = re.compile(r"y\d?|z|target|alvo|output|label|response|column \d+", re.IGNORECASE)
_SUM_NAME = re.compile(r"tot|\b(?:sum|soma|all|overall)\b", re.IGNORECASE)
_QUANTITY_NAME = re.compile(
    r"(?i)room|bath|child|number|quant|\b(?:bed|kid|count|num\w*|n[ºo]?|qty|qtde?|age|year|day|hour"
    r"|size|floor|stor(?:ie|ey)|car|door|dose|quarto|banheiro|vaga|filho|su[ií]te|idade|ano|dia"
    r"|hora|score|nota)s?\b|^[xyzt]\d*$"
)
_CATEGORY_NAME = re.compile(
    r"(?i)\b(?:(?:sub)?class|type|group|category|region|origin|zone|status|treatment|block|code"
    r"|classe|tipo|grupo|categoria|regi[aã]o|origem|zona|uf|tratamento|bloco)$"
)
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


def default_target(table: Table) -> Column:
    """The last column of numbers that is neither an id nor the sum of others."""
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    if not numeric:
        error = say(
            "{name} has no numeric column to predict. If it should, set the separator, the "
            "header row or the decimal mark in the reading options.",
            name=table.source.name,
        )
        mixed = [column for column in table.columns if column.mixed]
        raise UserError(with_reading(error, mixed[-1]) if mixed else error)
    measures = [column for column in numeric if not column.is_id] or numeric
    return next((c for c in reversed(measures) if not _adds_up(table, c)), measures[-1])


def default_features(table: Table, target: Column) -> tuple[str, ...]:
    """A sum that holds the target would give it away."""
    others = [column for column in table.columns if column is not target and not column.is_id]
    telling = _sums_with(table, target)
    numbers = [c.name for c in others if c.kind is Kind.NUMBER and c not in telling]
    return tuple(numbers or [column.name for column in others if column.kind is Kind.DATE])


def targets(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind is Kind.NUMBER]


def choose(
    table: Table, target: str | None = None, features: Sequence[str] | None = None
) -> Selection:
    """Columns as a user names them, with the defaults for those left out."""
    chosen = default_target(table) if target is None else table.column(target)
    if features is not None:
        return Selection(chosen.name, (*dict.fromkeys(table.column(f).name for f in features),))
    return Selection(chosen.name, default_features(table, chosen))


def retarget(table: Table, selection: Selection, target: str) -> Selection:
    """Features that the user picked stay; default ones follow the target."""
    features = tuple(name for name in selection.features if name != target)
    if not features or selection.features == choose(table, selection.target).features:
        features = choose(table, target).features
    return replace(selection, target=target, features=features)


def about_sums(table: Table, target: str, features: Sequence[str]) -> list[Message]:
    chosen = table.column(target)
    parts = _adds_up(table, chosen)
    if parts and all(part.name in features for part in parts):
        return [
            say(
                "The target “{name}” is the sum of {parts}, so the fit only finds that sum.",
                name=target,
                parts=quoted(part.name for part in parts),
            )
        ]
    return [
        say(
            "“{name}” is the sum of {parts}, so it is neither the target nor a feature by default.",
            name=column.name,
            parts=quoted(part.name for part in parts),
        )
        for column, parts in _sums_with(table, chosen).items()
        if column.name not in features
    ]


def about_codes(column: Column) -> list[Message]:
    """1, 2 and 3 for three regions would be fitted as if the third were thrice the first."""
    name = _WORD_BREAK.sub(" ", column.name)
    named = _CATEGORY_NAME.search(name)
    small = column.low in (0, 1) and column.high <= MOST_CODES and not _QUANTITY_NAME.search(name)
    if column.kind is not Kind.NUMBER or not (named or small):
        return []
    values = column.values[:: len(column.values) // (20 * SAMPLE_ROWS) + 1]
    values = values[~np.isnan(values)]
    codes = np.unique(values)
    if (codes % 1).any() or not 3 <= len(codes) <= min(len(values) / 2, MOST_NAMED_CODES):
        return []
    message = say(
        "“{name}” holds only the whole numbers from {low} to {high}. If they are codes and not "
        "amounts, treat them as categories.",
        name=column.name,
        low=int(column.low),
        high=int(column.high),
    )
    offer = Offer(say("Treat as categories"), selection={"categories": (column.name,)})
    return [noted(message, offer, column.name)]


def _sums_with(table: Table, part: Column) -> dict[Column, list[Column]]:
    """The columns near it that add it to others, each with its parts."""
    near = (c for c in table.columns if 0 < abs(c.position - part.position) <= MOST_PARTS)
    sums = {c: _parts(table, c, before=part.position < c.position) for c in near if not c.is_id}
    return {column: parts for column, parts in sums.items() if part in parts}


def _adds_up(table: Table, total: Column) -> list[Column]:
    return _parts(table, total, before=True) or _parts(table, total, before=False)


def _parts(table: Table, total: Column, *, before: bool) -> list[Column]:
    """The columns on one side of which it is the sum, to within rounding, if there are any."""
    if total.kind is not Kind.NUMBER or _TARGET_NAME.fullmatch(total.name):
        return []
    if not (before or _SUM_NAME.search(total.name)):  # revenue comes before cost and profit
        return []
    at = table.columns.index(total)
    side = table.columns[:at] if before else table.columns[:at:-1]
    parts = [c for c in side if c.kind is Kind.NUMBER and not c.is_id][-MOST_PARTS:]
    step = table.row_count // SAMPLE_ROWS + 1
    rows = np.column_stack([column.values[::step] for column in (*parts, total)])
    rows = np.nan_to_num(rows[~np.isnan(rows[:, -1])])  # a spreadsheet adds a blank as 0
    if len(parts) < 2 or len(rows) < FEWEST_ROWS or not np.ptp(rows[:, -1] / 2):
        return []
    rows /= np.abs(rows).max()
    X, y = rows[:, :-1], rows[:, -1]
    # Each run of columns up to the nearest, then the set that least squares points to.
    choices = np.tri(len(parts), dtype=bool)[1:, ::-1]
    if len(y) > len(parts) + 1:
        choices = np.vstack([choices, np.linalg.lstsq(X, y)[0] > 0.5])
    choices &= X.any(axis=0)
    smallest = np.where(choices, np.abs(X).mean(axis=0), 1.0).min(axis=1)
    errors = np.abs(X @ choices.T - y[:, None]).max(axis=0)
    found = choices[
        (choices.sum(axis=1) > 1) & (errors <= ROUNDING * np.minimum(y.std(), smallest))
    ]
    chosen = compress(parts, found[0] if len(found) else ())
    return sorted(chosen, key=lambda column: column.position)
