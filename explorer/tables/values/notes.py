"""A note for each guess that could change a column's numbers, dates or categories."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.arrays import Ints
from explorer.messages import Message, joined, say, say_count
from explorer.tables import limits
from explorer.tables.note import KEPT_LINES, Lines, Note, Offer, noted, offer, offer_kind, offer_way
from explorer.tables.options import ColumnSpec, Kind, ReadOptions, Way
from explorer.tables.table import Column, fold
from explorer.tables.values.census import Census
from explorer.tables.values.column_spec import (
    ColumnChoices,
    Conventions,
    could_scale,
    is_ledger_side,
    usual_unit,
)
from explorer.tables.values.dates import CENTURY_PIVOT, DateForm
from explorer.tables.values.forms import CellForm, Sign, form_of
from explorer.tables.values.gatherer import NA, OTHER_LEVELS, Gatherer, Levels
from explorer.tables.values.numerals import Numeral

COMPARED_LEVELS = 1_000

_REGIONS = {"EMEA", "APAC", "LATAM"}  # beside which NA is North America


def unread_notes(name: str, gatherer: Gatherer) -> Iterator[Note]:
    strays = gatherer.strays
    if strays.count and gatherer.spec.kind is Kind.DATE:
        message = strays.say_count(
            "“{name}” has {count} cell that is not a date, read as missing: "
            "{texts} on line {lines}.",
            "“{name}” has {count} cells that are not dates, read as missing: "
            "{texts} on lines {lines}.",
            name=name,
        )
        yield noted(message, offer_kind(name, Kind.TEXT), name, strays.listed)
    elif strays.count:
        message = strays.say_count(
            "“{name}” has {count} cell that is not a number like the rest, read as missing: "
            "{texts} on line {lines}.",
            "“{name}” has {count} cells that are not numbers like the rest, read as missing: "
            "{texts} on lines {lines}.",
            name=name,
        )
        yield noted(message, offer_kind(name, Kind.TEXT), name, strays.listed)
    if gatherer.limits.count and not gatherer.spec.limits:
        remedy = say(
            "Such values were read as missing, which can bias a fit. The limits can stand in "
            "for them."
        )
        message = joined(about_limits(name, gatherer.limits), remedy)
        yield noted(message, use_limits(name), name, gatherer.limits.listed)


def about_limits(name: str, limits: Lines) -> Message:
    return limits.say_count(
        "“{name}” has {count} value that gives only a limit: {texts} on line {lines}.",
        "“{name}” has {count} values that give only a limit: {texts} on lines {lines}.",
        name=name,
    )


def use_limits(name: str) -> Offer:
    return offer_way(say("Use the limits as values"), name, Way.LIMITS)


def mark_notes(name: str, spec: ColumnSpec, census: Census, file: Conventions) -> Iterator[Note]:
    # One mistyped 2,5 must not quietly turn a column of 1.234 into thousands.
    agreed = census.marks.total() > 1 or spec.mark == file.mark == "."
    if census.mark and agreed and not min(census.marks["."], census.marks[","]):
        return
    other = Way.COMMA if spec.mark == "." else Way.POINT
    for mark, example in census.ambiguous.items():
        if mark != spec.mark:
            message = say(
                "In “{name}”, the mark in numbers such as {example} was read as separating "
                "thousands. If they are decimals, set the decimal mark.",
                name=name,
                example=example,
            )
            yield noted(message, offer_way(say("Read as decimals"), name, other), name)
        elif not census.mark and (census.whole > 2 or not file.mark_is_sure):
            message = say(
                "In “{name}”, numbers such as {example} were read as decimals. "
                "If the mark separates thousands, set the decimal mark.",
                name=name,
                example=example,
            )
            yield noted(message, offer_way(say("Read as thousands"), name, other), name)


def notation_notes(asked: ColumnChoices, gatherer: Gatherer, census: Census) -> Iterator[Note]:
    """All that was dropped from the cells, or applied to them."""
    name, spec, marked = asked.name, gatherer.spec, gatherer.marked
    if len(symbols := tuple(symbol for symbol in census.symbols if symbol)) > 1:
        message = say(
            "“{name}” mixes {symbols}. The amounts were read as they are, not converted.",
            name=name,
            symbols=symbols,
        )
        yield noted(message, offer_kind(name, Kind.TEXT), name)
    yield from _percent_notes(asked, spec, census)
    yield from _suffix_notes(name, spec, census)
    yield from _duration_notes(name, spec, census)
    if marked.count:
        message = replace(marked, texts=marked.texts[:3]).say_count(
            "“{name}” has {count} number with a footnote mark or remark, read without it: "
            "{texts} on line {lines}.",
            "“{name}” has {count} numbers with a footnote mark or remark, read without it: "
            "{texts} on lines {lines}.",
            name=name,
        )
        other = offer_way(say("Read as missing"), name, Way.MARKED_MISSING)
        yield noted(message, other, name, marked.listed)
    yield from _dash_notes(name, spec, census)


def _percent_notes(asked: ColumnChoices, spec: ColumnSpec, census: Census) -> Iterator[Note]:
    name, bare = asked.name, census.numbers - census.symbols.total() + census.symbols[""]
    if spec.percent == "points":
        message = say("Percentages in “{name}” were read as points: 12% is 12.", name=name)
        other = offer_way(say("Read 12% as 0.12"), name, Way.FRACTION)
    elif spec.percent and (bare or not census.fractions):
        message = say("Percentages in “{name}” were read as fractions: 12% is 0.12.", name=name)
        other = offer_way(say("Read 12% as 12"), name, Way.POINTS)
    else:
        return
    if bare:
        unsigned = say_count(
            "{count} cell has no % sign, and was read as it stands.",
            "{count} cells have no % sign, and were read as they stand.",
            bare,
        )
        message = joined(message, unsigned)
    yield noted(message, other, name)


def _suffix_notes(name: str, spec: ColumnSpec, census: Census) -> Iterator[Note]:
    if spec.unit and census.units[spec.unit] and not spec.factors:
        message = say("The unit “{unit}” in “{name}” was ignored.", unit=spec.unit, name=name)
        if bare := census.units[""]:
            without = say_count(
                "{count} cell has no unit, and was taken to be in the same.",
                "{count} cells have no unit, and were taken to be in the same.",
                bare,
            )
            message = joined(message, without)
        other = offer_kind(name, Kind.TEXT)
        if could_scale(spec.unit):
            other = offer_way(say("Apply the suffix"), name, Way.SUFFIX_APPLIED)
        yield noted(message, other, name)
    factors = {suffix: by for suffix, by in spec.factors.items() if suffix in census.examples}
    if spec.clock or not factors:
        return
    other = offer_way(say("Ignore the suffix"), name, Way.SUFFIX_IGNORED)
    ledger = all(map(is_ledger_side, factors)) and max(factors.values()) <= 1
    example = census.examples[min(factors, key=factors.__getitem__)]
    if spec.unit:
        message = say(
            "Cells such as {example} in “{name}” were converted to {unit}.",
            name=name,
            example=example,
            unit=spec.unit,
        )
        other = offer_way(say("Read as missing"), name, Way.SUFFIX_IGNORED)
    elif ledger:
        message = say(
            "Debit and credit in “{name}” were read as signs: {example} is {sign}.",
            sign=say("negative") if -1 in factors.values() else say("positive"),
            name=name,
            example=example,
        )
    elif any(abs(factor) != 1 for factor in factors.values()):
        meanings = tuple(
            say(
                "× {factor} as in {example}",
                factor=int(by) if by >= 1 else by,
                example=census.examples[suffix],
            )
            for suffix, by in sorted(factors.items(), key=lambda item: item[1])
        )
        message = say(
            "The suffixes in “{name}” were read as magnitudes: {meanings}.",
            name=name,
            meanings=meanings,
        )
    else:
        message = say(
            "The letters in “{name}”, as in {example}, were read as hemispheres: south and west "
            "are negative.",
            name=name,
            example=example,
        )
    undone = len(factors) == 1 or spec.unit or ledger
    yield noted(message, other if undone else offer_kind(name, Kind.TEXT), name)


def _duration_notes(name: str, spec: ColumnSpec, census: Census) -> Iterator[Note]:
    if not spec.clock or not census.durations:
        return
    message = say(
        "“{name}” has durations or times such as {example}, read as seconds.",
        name=name,
        example=census.duration,
    )
    other, example = offer_kind(name, Kind.TEXT), census.open_clock
    if example and spec.clock == "h:mm":
        message = joined(message, say("{example} is hours and minutes.", example=example))
        other = offer_way(say("Read as minutes and seconds"), name, Way.MINUTES)
    elif example:
        message = joined(message, say("{example} is minutes and seconds.", example=example))
        other = offer_way(say("Read as hours and minutes"), name, Way.HOURS)
    yield noted(message, other, name)


def _dash_notes(name: str, spec: ColumnSpec, census: Census) -> Iterator[Note]:
    dashes = census.signs[Sign.DASH]
    if zeros := census.signs[Sign.ZERO] + (dashes if spec.dash_is_zero else 0):
        message = say_count(
            "“{name}” has {count} dash, read as 0 as in accounts.",
            "“{name}” has {count} dashes, read as 0 as in accounts.",
            zeros,
            name=name,
        )
        other = offer_way(say("Read as missing"), name, Way.DASH_MISSING)
        yield noted(message, other, name)
    if dashes and not spec.dash_is_zero:
        message = say_count(
            "“{name}” has {count} dash, read as missing and not as 0.",
            "“{name}” has {count} dashes, read as missing and not as 0.",
            dashes,
            name=name,
        )
        yield noted(message, offer_way(say("Read as 0"), name, Way.DASH_ZERO), name)


def numbered_note(name: str, spec: ColumnSpec, open_order: bool) -> Note:
    """A note on numbers that were read as dates. It offers the other order, where that fits."""
    if spec.numbered == "years":
        message = say("“{name}” has years, read as the first of January.", name=name)
    elif spec.numbered == "serial":
        message = say(
            "“{name}” has numbers, read as a spreadsheet's dates: 45292 is 2024-01-01. "
            "If they are not dates, set the column's type to number.",
            name=name,
        )
    else:
        form = {"compact": "yyyymmdd", "seconds": "Unix s", "milliseconds": "Unix ms"}
        message = say(
            "“{name}” has numbers, read as dates of the form {form}.",
            name=name,
            form=form.get(spec.numbered or "", spec.numbered),
        )
    other = _other_order(name, spec) if open_order and spec.order else offer_kind(name, Kind.NUMBER)
    return noted(message, other, name)


def _other_order(name: str, spec: ColumnSpec) -> Offer:
    if spec.order == "dmy":
        return offer_way(say("Read month first"), name, Way.MDY)
    return offer_way(say("Read day first"), name, Way.DMY)


def date_notes(
    asked: ColumnChoices, spec: ColumnSpec, census: Census, options: ReadOptions
) -> Iterator[Note]:
    name = asked.name
    if census.open_date and not (census.order or options.date_order or asked.order):
        message = say(
            "Dates such as {example} in “{name}” were read {order}. "
            "If that is wrong, set the date order.",
            example=census.open_date,
            name=name,
            order=say("day first") if spec.order == "dmy" else say("month first"),
        )
        yield noted(message, _other_order(name, spec), name)
    if spec.swapped:
        message = say(
            "In “{name}”, a spreadsheet swapped day and month wherever the day is 12 or less, and "
            "left the other dates as text. They were swapped back.",
            name=name,
        )
        yield noted(message, offer_way(say("Keep them as stored"), name, Way.UNSWAPPED), name)
    if census.offset and spec.local_time:
        message = say(
            "Times such as {example} in “{name}” were read as their clock shows, not in UTC.",
            example=census.offset,
            name=name,
        )
        yield noted(message, offer_way(say("Convert to UTC"), name, Way.UTC), name)
    if census.short_year:
        message = say(
            "Two-digit years such as in {example} in “{name}” were read as {first} to {last}.",
            example=census.short_year,
            name=name,
            first=str(1900 + CENTURY_PIVOT),
            last=str(1999 + CENTURY_PIVOT),
        )
        yield noted(message, offer_kind(name, Kind.TEXT), name)


def na_is_a_code(levels: Levels) -> bool:
    others = levels.others
    pairs = sum(len(level) == 2 and level.isalpha() for level in others)
    if levels.na != NA:  # as in web addresses, beside br and pt
        return pairs == len(others) > 2 and all(map(str.islower, others))
    return _are_codes(others) and (pairs > len(others) / 2 or not _REGIONS.isdisjoint(others))


def _are_codes(levels: list[str] | tuple[str, ...]) -> bool:
    return all(2 <= len(level) <= 5 and level.isupper() for level in levels)


def is_mixed(census: Census) -> bool:
    """Whether most of a text column's cells are values. The likes of 2B count as words."""
    words = census.words + census.notated.total()
    return census.filled - words >= max(words, 1)


def mixed_note(column: Column, census: Census, lines: Ints) -> Note:
    name, unit = column.name, usual_unit(census)
    dates = census.dates > census.numbers
    forms = [form_of(level) for level in column.levels]
    bounds = _cells(column, [isinstance(form, Numeral) and form.limit for form in forms], lines)
    odd = _cells(column, [not _fits(form, dates, unit) for form in forms], lines)
    if bounds.count > odd.count / 2:
        remedy = say(
            "So it was read as text. To read such values as missing, set the column's type to "
            "number. Or the limits can stand in for them."
        )
        return noted(
            joined(about_limits(name, bounds), remedy), use_limits(name), name, bounds.listed
        )
    if odd.count == len(column.values) - column.missing:  # as in bands of age: <25, 25-29, >30
        return noted(
            say(
                "No cell of “{name}” is a plain number or date, so it was read as text.", name=name
            ),
            None,
            name,
        )
    message = say(
        "“{name}” mixes numbers or dates with other text or units, so it was read as text. "
        "To read the rest as missing, set the column's type.",
        name=name,
    )
    shown = odd.say_count(
        "{count} cell differs: {texts} on line {lines}.",
        "{count} cells differ: {texts} on lines {lines}.",
    )
    other = offer_kind(name, Kind.DATE if dates else Kind.NUMBER)
    return noted(joined(message, shown) if odd.count else message, other, name, odd.listed)


def _fits(form: CellForm, dates: bool, unit: str) -> bool:
    if isinstance(form, Sign):
        return form is not Sign.WORD
    if isinstance(form, Numeral):
        return not dates and not form.limit and form.unit in ("", unit)
    return dates == isinstance(form, DateForm)


def _cells(column: Column, chosen: list[bool], lines: Ints) -> Lines:
    rows = np.flatnonzero(np.isin(column.values, np.flatnonzero(chosen)))
    first = rows[:KEPT_LINES]
    texts = [column.levels[int(code)] for code in column.values[first]]
    return Lines(len(rows), lines[first].tolist(), texts)


def level_notes(column: Column, levels: Levels) -> Iterator[Note]:
    name = column.name
    if levels.overflowed:
        message = say(
            "“{name}” has over {limit} different values; later ones are shown as “{other}”.",
            name=name,
            limit=limits.MAX_LEVELS,
            other=OTHER_LEVELS,
        )
        yield noted(message, None, name)
    if levels.merged:
        message = say(
            "Spellings in “{name}” that differ only in case, such as “{one}” and “{other}”, were "
            "merged into one category.",
            name=name,
            one=levels.merged[0],
            other=levels.merged[1],
        )
        yield noted(message, offer(say("Keep them apart"), exact_text=True), name)
    if alike := _alike_levels(column.levels):
        message = say(
            "“{one}” and “{other}” in “{name}” were kept as different categories. "
            "If they are the same, correct one in the file.",
            one=alike[0],
            other=alike[1],
            name=name,
        )
        yield noted(message, None, name)
    if levels.has_na and column.spec.na_is_code:
        message = say(
            "“NA” in “{name}” was read as a code like the rest, not as missing.", name=name
        )
        yield noted(message, offer_way(say("Read as missing"), name, Way.NA_MISSING), name)
    elif levels.has_na and _are_codes(column.levels):
        message = say("“NA” in “{name}” was read as missing, though it may be a code.", name=name)
        yield noted(message, offer_way(say("Read as a code"), name, Way.NA_CODE), name)


def _alike_levels(levels: tuple[str, ...]) -> tuple[str, str] | None:
    """Two that differ only in accents, width or closing punctuation."""
    seen: dict[str, str] = {}
    for level in levels if len(levels) <= COMPARED_LEVELS else ():
        letters = unicodedata.normalize("NFKD", level).casefold().rstrip(".,;")
        key = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if fold(seen.setdefault(key, level)) != fold(level):
            return seen[key], level
    return None
