"""Cells and rows that are wildly unlike the rest, whatever slip or code made them so."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import format_number, say, say_count
from explorer.messages.numbers import format_day
from explorer.tables.note import KEPT_LINES, Note, leave_out, noted, offer, offer_way, quoted
from explorer.tables.options import Kind, Way
from explorer.tables.table import Column

FEWEST_VALUES = 6
MOST_WILD = 50  # and at most a tenth of the column: more are a population of their own
WILD = 8  # a cell is this many times the range of the rest away from them
FAR = 2  # which is enough where a row is that far in most columns
TINY = 50  # or it is this many times smaller than values that are all of one size
SAMPLE = 500

MOST_CODES = 4  # in a column
_CODE = re.compile(
    r"([78])\1\1+|-?9+[789](?:\.9+)?|-9(?:\.9+)?|-999\.25|-[1-9]000?|-(\d)\2\2+"
    r"|-1|-3276[78]|-?1e\+[23]\d"
)


def cell_notes(column: Column, lines: Ints) -> list[Note]:
    """Values that are kept, though they may be codes or slips."""
    codes = list(_kept_code_notes(column, lines)) if column.kind is Kind.NUMBER else []
    if codes or not len(rows := _apart(column, WILD)):
        return codes
    spell = format_day if column.kind is Kind.DATE else format_number
    rest = np.delete(column.values, rows)
    message = say_count(
        "“{name}” has {count} value far from the rest, which run from {low} to {high}: "
        "{texts} on line {lines}. It was kept; check it for a slip or another unit.",
        "“{name}” has {count} values far from the rest, which run from {low} to {high}: "
        "{texts} on lines {lines}. They were kept; check them for a slip or another unit.",
        len(rows),
        name=column.name,
        low=spell(float(np.nanmin(rest))),
        high=spell(float(np.nanmax(rest))),
        texts=quoted(map(spell, column.values[rows[:KEPT_LINES]].tolist())),
        lines=tuple(lines[rows[:KEPT_LINES]].tolist()),
    )
    return [noted(message, leave_out(lines[rows].tolist()), column.name, lines[rows].tolist())]


def row_notes(columns: Sequence[Column], lines: Ints) -> Iterator[Note]:
    """Rows that stand apart in most columns, as a country does among its states."""
    numbers = [c for c in columns if c.kind is Kind.NUMBER and not c.is_id and c.low < c.high]
    votes: Counter[int] = Counter()
    for done, column in enumerate(numbers, 1):
        votes.update({*_apart(column, FAR).tolist(), *_adding_up(column)})
        if max(votes.values(), default=0) + len(numbers) - done <= len(numbers) / 2:
            return
    rows = sorted(row for row, count in votes.items() if count > max(len(numbers) / 2, 1))
    if rows:
        message = say_count(
            "{count} row is unlike the rest in most columns, as a total would be: line {lines}. "
            "It was kept.",
            "{count} rows are unlike the rest in most columns, as totals would be: lines {lines}. "
            "They were kept.",
            len(rows),
            lines=tuple(lines[rows[:KEPT_LINES]].tolist()),
        )
        yield noted(message, leave_out(lines[rows].tolist()), None, lines[rows].tolist())


def _adding_up(column: Column) -> list[int]:
    """The row that holds the sum of all the others. In a long column it stands apart as well."""
    if not FEWEST_VALUES <= len(column.values) <= SAMPLE or column.low < 0:
        return []
    with np.errstate(over="ignore"):
        halves = abs(float(np.nansum(column.values)) / 2 - column.high) <= 1e-4 * column.high
    return [int(np.nanargmax(column.values))] if halves else []


def _apart(column: Column, widths: float) -> Ints:
    """The few rows beyond a gap that dwarfs the range of the rest."""
    values, none = column.values, np.empty(0, np.int64)
    count = len(values) - column.missing
    if count < FEWEST_VALUES or not _may_have_a_gap(column, widths):
        return none
    few = min(max(count // 10, 1), MOST_WILD)
    known = values[~np.isnan(values)] if column.missing else values
    parted = np.partition(known, (few, count - 1 - few)) / 4  # so that no difference overflows
    lowest, highest = np.sort(parted[: few + 1]), np.sort(parted[count - 1 - few :])[::-1]
    top = _edge(highest, lowest[-1], widths)
    bottom = -_edge(-lowest, -highest[-1], widths)
    tiny = (lowest[:-1] > 0) & (lowest[:-1] < lowest[1:] / TINY) & (lowest[1:] > top / 20)
    if tiny.any() and column.kind is Kind.NUMBER:
        bottom = max(bottom, lowest[1:][tiny].max())
    return np.flatnonzero((values > 4 * top) | (values < 4 * bottom)) if bottom < top else none


def _edge(descending: Floats, floor: float, widths: float) -> float:
    """The highest value that is like the rest."""
    ranges = descending[1:] - floor
    gaps = ((descending[:-1] - descending[1:]) / widths > ranges) & (ranges > 0)
    return float(descending[1:][gaps].min() if gaps.any() else descending[0])


def _may_have_a_gap(column: Column, widths: float) -> bool:
    """A glance that spares most long columns a pass."""
    sample = column.values[:: len(column.values) // SAMPLE + 1]
    sample = np.sort(sample[~np.isnan(sample)] if column.missing else sample)
    if len(sample) < SAMPLE / 4:
        return True
    low, high = float(sample[len(sample) // 10]), float(sample[-1 - len(sample) // 10])
    reach = widths * (high - low)
    least = float(sample[min(len(sample) // 10, len(sample) * MOST_WILD // len(column.values) + 2)])
    tiny = 0 < column.low < low / TINY and least > high / 20
    return column.high - high > reach or low - column.low > reach or tiny


def codes_in(column: Column, *, surely: bool = False) -> dict[float, int]:
    """Extremes such as −999 that stand apart from the other values, each with its count."""
    codes: dict[float, int] = {}
    if column.kind is Kind.TEXT or column.spec.spelled_dates:
        return codes
    rest, low, high, peeled = column.values, column.low, column.high, dict[float, int]()
    while len(peeled) < MOST_CODES and low < high:
        ends = (end for end in (min(low, 0), max(high, 0)) if _CODE.fullmatch(f"{end:.12g}"))
        if (end := next(ends, None)) is None:
            break
        peeled[end], rest = int(np.count_nonzero(rest == end)), rest[rest != end]
        low, high = float(np.fmin.reduce(rest)), float(np.fmax.reduce(rest))
        for code, count in peeled.items():
            gap, nines = max(low - code, code - high), "9" in str(code)
            reach = (high - low) / (2 if nines and code < -9 else 1)
            apart = gap > reach or (code < 0 <= low and gap > 2)
            apart = apart and (low < high or (nines and code <= -99))
            if surely and code > 0:  # and not a price, or the end of a long tail
                prices = np.mean([f"{value:.12g}"[-1] == "9" for value in rest[:SAMPLE]]) > 0.4
                apart = apart and code > 3 * high and not prices
            elif surely:
                apart = apart and code < 2 * low and (nines or count > 1)
            codes |= {code: count} if apart else {}
    return codes


def missing_code_notes(column: Column, coded: Flags, lines: Ints) -> Iterator[Note]:
    if count := int(coded.sum()):
        message = say_count(
            "“{name}” has {count} cell of {code}, read as a code for missing.",
            "“{name}” has {count} cells of {code}, read as a code for missing.",
            count,
            name=column.name,
            code=tuple(f"{code:.12g}" for code in np.unique(column.values[coded])),
        )
        other = offer_way(say("Keep as numbers"), column.name, Way.CODES_KEPT)
        yield noted(message, other, column.name, lines[coded][:KEPT_LINES].tolist())


def _kept_code_notes(column: Column, lines: Ints) -> Iterator[Note]:
    for code, count in codes_in(column).items():
        text = f"{code:.12g}"
        if count > 1 or "9" in text:
            message = say_count(
                "“{name}” has {count} cell of {code}, far from its other values. "
                "If that is a code for missing, add it to the missing markers.",
                "“{name}” has {count} cells of {code}, far from its other values. "
                "If that is a code for missing, add it to the missing markers.",
                count,
                name=column.name,
                code=text,
            )
            other = offer(say("Read as missing"), missing=(text,))
            yield noted(
                message, other, column.name, lines[column.values == code][:KEPT_LINES].tolist()
            )
