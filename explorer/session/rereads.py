"""The other ways to read a line or a column, each as a label and the options that it leads to."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import Any

from explorer.messages import Message, say
from explorer.study.data import profile
from explorer.tables import overrides
from explorer.tables.options import NO_HEADER, Kind, ReadOptions, Way
from explorer.tables.overrides import Role
from explorer.tables.table import Table

_RENAMING = {"encoding", "separator", "sheet"}
_WAYS = (
    ((".", profile.DECIMALS["."], Way.POINT), (",", profile.DECIMALS[","], Way.COMMA)),
    (("dmy", profile.DATE_ORDERS["dmy"], Way.DMY), ("mdy", profile.DATE_ORDERS["mdy"], Way.MDY)),
    (("points", say("12% is 12"), Way.POINTS), ("fraction", say("12% is 0.12"), Way.FRACTION)),
)


@dataclass(frozen=True)
class Reread:
    label: Message
    options: ReadOptions | None  # None where it does not apply
    chosen: bool | None = None  # whether it holds now, where it is one of several


def with_option(options: ReadOptions, name: str, value: Any) -> ReadOptions:
    """What was chosen by a column's name or a line's number is dropped where those may change."""
    if getattr(options, name) == value:
        return options
    if name in _RENAMING:
        options = replace(options, kinds={}, ways=())
    if name == "sheet":
        options = replace(options, header_row=None, last_row=None, keep_lines=())
    return replace(options, **{name: value})


def of_line(table: Table | None, options: ReadOptions, line: int | None) -> list[Reread]:
    """Always three: for the header, the end, and the row. Each takes itself back where it holds."""
    header = Reread(say("Make it the header"), None)
    end = Reread(say("End the table here"), None)
    row = Reread(say("Restore the row"), None)
    if line is None:
        return [header, end, row]
    if line == (table.layout.header_row if table else options.header_row):
        header = Reread(say("Not a header"), overrides.moved_header(options, NO_HEADER))
    else:
        header = replace(header, options=overrides.moved_header(options, line))
    if line == options.last_row:
        end = Reread(say("Read past here"), replace(options, last_row=None))
    elif not table or line >= table.lines[0]:
        end = replace(end, options=replace(options, last_row=line))
    if table and line in options.keep_lines:
        row = Reread(say("Skip it again"), overrides.restoring(table, line, on=False))
    elif table and overrides.can_restore(table, line):
        row = replace(row, options=overrides.restoring(table, line))
    return [header, end, row]


def of_column(table: Table, name: str) -> list[list[Reread]]:
    """Groups of rivals: its type, then whichever ways its type leaves open."""
    column = table.column(name)
    spec = table.spec.columns[column.position]
    kinds = [
        Reread(profile.KINDS[kind], overrides.with_kind(table, name, kind), kind is column.kind)
        for kind in (Kind.NUMBER, Kind.DATE, Kind.TEXT)
    ]
    settled = (spec.mark if column.kind is Kind.NUMBER else None, spec.order, spec.percent)
    ways = [
        [
            Reread(label, overrides.with_way(table, name, way), value == now)
            for value, label, way in rivals
        ]
        for now, rivals in zip(settled, _WAYS, strict=True)
        if now
    ]
    return [kinds, *ways]


def role_of(table: Table | None, line: int | None) -> Role | None:
    """None for a line that continues a cell or is empty, and where nothing could be read."""
    if table is None or line is None:
        return None
    role, rows = overrides.role_of(table, line), table.spec.rows
    at = bisect_right(rows.skipped, line, key=lambda stretch: stretch[0])
    listed = at > 0 and line <= rows.skipped[at - 1][1]
    within = rows.first_line <= line <= rows.last_line and not listed
    return None if role is Role.SKIPPED and within else role
