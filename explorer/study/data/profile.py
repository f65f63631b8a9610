"""A column at a glance, for the data view and the `columns` command."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, format_number, listed, say, say_count
from explorer.messages.numbers import format_day
from explorer.tables.options import ALIGNED_SPACES, NO_HEADER, Kind
from explorer.tables.table import Column, Table

KINDS = {
    Kind.NUMBER: say("number"),
    Kind.DATE: say("date"),
    Kind.TEXT: say("text"),
    Kind.EMPTY: say("empty"),
}
SEPARATORS = {
    ",": say("comma"),
    ";": say("semicolon"),
    "\t": say("tab"),
    "|": say("pipe"),
    ALIGNED_SPACES: say("aligned spaces"),
}
DECIMALS = {".": say("decimal point"), ",": say("decimal comma")}
DATE_ORDERS = {"dmy": say("day first"), "mdy": say("month first")}
PROFILED_ROWS = 50_000  # a longer column is sampled evenly
_BINS = 16


def span(column: Column) -> str:
    if column.kind is Kind.TEXT:
        return str(say_count("{count} category", "{count} categories", len(column.levels)))
    if column.kind is Kind.EMPTY or np.isnan(column.low):
        return str(KINDS[Kind.EMPTY])
    low, high = (
        format_day(value) if column.kind is Kind.DATE else format_number(value, 4)
        for value in (column.low, column.high)
    )
    return low if column.low == column.high else f"{low} – {high}"


def cell(column: Column, row: int, digits: int = 9) -> str:
    value = float(column.values[row])
    if np.isnan(value):
        return ""
    if column.kind is Kind.TEXT:
        return column.levels[int(value)]
    return format_day(value) if column.kind is Kind.DATE else format_number(value, digits)


def histogram(column: Column) -> Ints:
    shares = _shares(column)
    bins = min(_BINS, len(column.levels) or _BINS)
    return np.histogram(shares[~np.isnan(shares)], bins, (0.0, 1.0))[0]


def correlation(column: Column, target: Column) -> float | None:
    """Pearson's r over the rows that have both."""
    if column.kind is Kind.TEXT:
        return None
    pairs = np.array([_shares(column), _shares(target)])
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    if pairs.shape[1] < 2 or not np.ptp(pairs, axis=1).all():
        return None
    with np.errstate(all="ignore"):
        return float(np.corrcoef(pairs)[0, 1])


def _shares(column: Column) -> Floats:
    """A column's values scaled from 0 to 1, so that no size of number overflows."""
    values = column.values[:: max(1, -(-len(column.values) // PROFILED_ROWS))]
    return (values / 2 - column.low / 2) / (column.high / 2 - column.low / 2 or 1.0)


@dataclass(frozen=True)
class Glance:
    """What a column's card shows."""

    name: str
    kind: str
    span: str
    gaps: str  # empty where there are none
    relation: str  # to the target
    is_target: bool
    histogram: list[float]  # as shares of the tallest bar

    @property
    def sentence(self) -> str:
        facts = filter(None, (self.kind, self.span, self.gaps, self.relation))
        return f"{self.name}: {'; '.join(facts)}"


def glance(table: Table, target: str | None, name: str) -> Glance:
    column = table.column(name)
    r = None if target is None else correlation(column, table.column(target))
    relation = "" if r is None else f"r = {format_number(round(r, 2))}"
    counts = histogram(column)
    return Glance(
        column.name,
        str(KINDS[column.kind]),
        span(column),
        str(say_count("{count} gap", "{count} gaps", column.missing)) if column.missing else "",
        str(say("target")) if column.name == target else relation,
        column.name == target,
        (counts / max(1, counts.max())).tolist(),
    )


def every_note(table: Table) -> list[Message]:
    return [*table.notes, *(note for column in table.columns for note in column.notes)]


def describe_layout(table: Table) -> Message:
    layout = table.layout
    parts: list[object] = [
        say_count("{count} row", "{count} rows", table.data_count),
        say_count("{count} column", "{count} columns", len(table.columns)),
    ]
    if layout.sheet is not None:
        parts.append(say("sheet “{name}”", name=layout.sheet))
    if layout.separator is not None:
        separator = SEPARATORS.get(layout.separator, layout.separator)
        parts += [layout.encoding, say("separator: {separator}", separator=separator)]
    parts.append(DECIMALS[layout.decimal])
    if layout.header_row == NO_HEADER:
        parts.append(say("no header"))
    else:
        parts.append(say("header on line {line}", line=layout.header_row))
    if layout.date_order:
        parts.append(DATE_ORDERS[layout.date_order])
    return listed(*parts)
