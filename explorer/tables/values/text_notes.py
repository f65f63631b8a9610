"""A note for each guess that could change a column's categories."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from explorer.arrays import Ints
from explorer.messages import joined, say, say_count
from explorer.tables import limits
from explorer.tables.note import (
    KEPT_LINES,
    Lines,
    Note,
    noted,
    offer,
    offer_kind,
    offer_way,
    quoted,
)
from explorer.tables.options import Kind, Way
from explorer.tables.table import Column, fold
from explorer.tables.values.dates import DateForm
from explorer.tables.values.evidence import Evidence
from explorer.tables.values.forms import Form, Sign, form_of
from explorer.tables.values.levels import NA, OTHER_LEVELS, Levels
from explorer.tables.values.number_notes import about_limits, use_limits
from explorer.tables.values.numerals import Numeral
from explorer.tables.values.suffixes import usual_unit

COMPARED_LEVELS = 1_000

_REGIONS = {"EMEA", "APAC", "LATAM"}  # beside which NA is North America


def na_is_a_code(levels: Levels) -> bool:
    others = levels.others
    pairs = sum(len(level) == 2 and level.isalpha() for level in others)
    if levels.na != NA:  # as in web addresses, beside br and pt
        return pairs == len(others) > 2 and all(map(str.islower, others))
    return _are_codes(others) and (pairs > len(others) / 2 or not _REGIONS.isdisjoint(others))


def _are_codes(levels: list[str] | tuple[str, ...]) -> bool:
    return all(2 <= len(level) <= 5 and level.isupper() for level in levels)


def is_mixed(evidence: Evidence) -> bool:
    """Whether most of a text column's cells are values. The likes of 2B count as words."""
    words = evidence.words + evidence.notated.total()
    return evidence.filled - words >= max(words, 1)


def mixed_note(column: Column, evidence: Evidence, lines: Ints) -> Note:
    name, unit = column.name, usual_unit(evidence)
    dates = evidence.dates > evidence.numbers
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
    message = say(
        "“{name}” mixes numbers or dates with other text or units, so it was read as text. "
        "To read the rest as missing, set the column's type.",
        name=name,
    )
    shown = say_count(
        "{count} cell differs: {texts} on line {lines}.",
        "{count} cells differ: {texts} on lines {lines}.",
        odd.count,
        texts=quoted(odd.texts),
        lines=odd.listed,
    )
    other = offer_kind(name, Kind.DATE if dates else Kind.NUMBER)
    return noted(joined(message, shown) if odd.count else message, other, name, odd.listed)


def _fits(form: Form, dates: bool, unit: str) -> bool:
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
