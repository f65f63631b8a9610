"""The target and the features that a table opens with, and columns that need a second look."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.messages import Message, UserError, joined, say
from explorer.tables.note import Note, Offer, noted, quoted
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

SAMPLE_ROWS = 500
FEWEST_ROWS = 4  # in fewer, a sum may be chance
MOST_PARTS = 60  # the columns before a sum among which its parts are looked for
MOST_CODES = 12

# Whoever calls a column y means to predict it, however it was made.
_TARGET_NAME = re.compile(r"y\d?|z|target|alvo|output|label|response|column \d+", re.IGNORECASE)
_QUANTITY_NAME = re.compile(
    r"(?i)rooms?|bath|beds?|child|kids?|count|number|\bnum|\bn[ºo]?\b|q(?:ty|td|uant)|age|years?"
    r"|days?|hours?|size|floors?|stor[ie]|cars?\b|doors?|dose|quartos?|banheiros?|vagas?|filhos?"
    r"|su[ií]tes?|idade|anos?|dias?|horas?|score|nota|^[xyzt]\d*$"
)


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
    later = [c for c in others if c.position > target.position][-MOST_PARTS:]
    telling = [column for column in later if target in _adds_up(table, column)]
    numbers = [c.name for c in others if c.kind is Kind.NUMBER and c not in telling]
    return tuple(numbers or [column.name for column in others if column.kind is Kind.DATE])


def with_reading(error: Message, column: Column) -> Message:
    """An error about a column, with what the reader found in it and the remedy."""
    if not (column.notes and (column.mixed or column.kind is Kind.EMPTY)):
        return error
    note = column.notes[0]
    return noted(joined(error, note), note.offer if isinstance(note, Note) else None, column.name)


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
    sums = (c for c in table.columns[-MOST_PARTS:] if c.position > chosen.position)
    return [
        say(
            "“{name}” is the sum of {parts}, so it is neither the target nor a feature by default.",
            name=column.name,
            parts=quoted(part.name for part in parts),
        )
        for column in sums
        if column.name not in features and chosen in (parts := _adds_up(table, column))
    ]


def about_codes(column: Column) -> list[Message]:
    """1, 2 and 3 for three regions would be fitted as if the third were thrice the first."""
    small = column.kind is Kind.NUMBER and column.low in (0, 1) and 2 <= column.high <= MOST_CODES
    if not small or _QUANTITY_NAME.search(column.name.replace("_", " ")):
        return []
    values = column.values[:: len(column.values) // (20 * SAMPLE_ROWS) + 1]
    values = values[~np.isnan(values)]
    codes = np.unique(values)
    if (codes % 1).any() or not 3 <= len(codes) <= len(values) / 2:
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


def _adds_up(table: Table, total: Column) -> list[Column]:
    """The columns before it of which it is the sum, to within rounding, if there are any."""
    if total.kind is not Kind.NUMBER or _TARGET_NAME.fullmatch(total.name):
        return []
    before = (c for c in table.columns if c.position < total.position and c.kind is Kind.NUMBER)
    parts = [column for column in before if not column.is_id][-MOST_PARTS:]
    step = table.row_count // SAMPLE_ROWS + 1
    rows = np.column_stack([column.values[::step] for column in (*parts, total)])
    rows = np.nan_to_num(rows[~np.isnan(rows[:, -1])])  # a spreadsheet adds a blank as 0
    if len(parts) < 2 or len(rows) < FEWEST_ROWS or not np.ptp(rows[:, -1] / 2):
        return []
    rows /= np.abs(rows).max()
    X, y = rows[:, :-1], rows[:, -1]
    # Each run of columns up to the last, then the set that least squares points to.
    choices = np.tri(len(parts), dtype=bool)[1:, ::-1]
    if len(y) > len(parts) + 1:
        choices = np.vstack([choices, np.linalg.lstsq(X, y)[0] > 0.5])
    for choice in choices & X.any(axis=0):
        added = X[:, choice]
        slack = 0.01 * min(y.std(), np.abs(added).mean(axis=0).min(initial=1.0))
        if added.shape[1] > 1 and np.abs(added.sum(axis=1) - y).max() <= slack:
            return [part for part, chosen in zip(parts, choice, strict=True) if chosen]
    return []
