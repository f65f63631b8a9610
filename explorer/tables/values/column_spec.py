"""How each column is read, decided from its own cells with the rest of the file as evidence."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from explorer.tables.options import (
    Clock,
    ColumnSpec,
    DateOrder,
    DecimalMark,
    Kind,
    Percent,
    ReadOptions,
    Way,
)
from explorer.tables.values.census import Census
from explorer.tables.values.forms import Sign
from explorer.tables.values.numerals import FLAG, MAGNITUDES, UNITS

STRAY_SHARE = 0.2  # more words than this make a column text
RARE_SHARE = 0.05  # of cells whose suffix may differ from one that is no known unit
SHORT_HOURS = 4  # beside durations under this long, 52:11 is minutes

_MARKS: dict[Way, DecimalMark] = {Way.POINT: ".", Way.COMMA: ","}
_ORDERS: dict[Way, DateOrder] = {Way.DMY: "dmy", Way.MDY: "mdy"}
MONTHLY_NAME = re.compile(r"(?i)month|monat|mois|m[eê]s(?![a-df-z])|yyyymm|aaaamm|per[ií]od|compet")
_DAILY_NAME = re.compile(r"(?i)(?<![a-z])(?:day|daily|d[ií]a|tag|jour)(?![a-z])")
_HOURS_NAME = re.compile(r"hours?\b|horas?\b|horário|clock|\bhh", re.IGNORECASE)
_MINUTES_NAME = re.compile(r"pace|ritmo|\blap|split|\bmin|mm:ss", re.IGNORECASE)
SECONDS = (
    dict.fromkeys(("s", "sec", "second", "segundo"), 1.0)
    | dict.fromkeys(("m", "min", "minute", "minuto"), 60.0)
    | dict.fromkeys(("h", "hr", "hrs", "hour", "hora"), 3600.0)
)

# Units that can be converted, each in the first of its kind.
_MEASURES: tuple[dict[str, float], ...] = (
    {"g": 1, "mg": 1e-3, "kg": 1e3, "t": 1e6, "lb": 453.59237, "lbs": 453.59237},
    {"m": 1, "mm": 1e-3, "cm": 1e-2, "km": 1e3, "ft": 0.3048},
    {"l": 1, "ml": 1e-3, "cl": 1e-2},
    SECONDS,
    {"day": 1, "week": 7, "month": 30.4375, "year": 365.25},
    {"dia": 1, "semana": 7, "mês": 30.4375, "mese": 30.4375, "ano": 365.25},
)
_DEBITS = {"d", "dr", "db", "deb", "debit", "débito", "debito", "saída", "-"}
_CREDITS = {"c", "cr", "cred", "credit", "crédito", "credito", "entrada", "+"}
_AXES = ({"N": 1.0, "S": -1.0}, {"E": 1.0, "W": -1.0}, {"O": 1.0, "W": -1.0})
_LATIN_AXIS = {"E": 1.0, "L": 1.0, "O": -1.0}  # leste and oeste
_COMPASS = {
    word: word[0].upper()
    for word in ("north", "south", "east", "west", "norte", "Sul", "sul", "leste", "oeste")
}
_ALSO_UNITS = {"m", "MM", "mi", "b", "B", "G", "t", "T"}  # metres, miles, tonnes or a label
_COORDINATE = re.compile(
    r"(?:.*[\W_])?(?:(?:lat|lon|long|lng)(?![a-z])|latit|longit|coord|breite|länge)", re.IGNORECASE
)


@dataclass(frozen=True)
class ColumnChoices:
    """What is known of a column apart from its cells."""

    name: str = ""
    kind: Kind | None = None
    ways: frozenset[Way] = frozenset()
    usual: ColumnSpec | None = None  # in the file that a model was trained on

    @property
    def mark(self) -> DecimalMark | None:
        return next((mark for way, mark in _MARKS.items() if way in self.ways), None)

    @property
    def order(self) -> DateOrder | None:
        return next((order for way, order in _ORDERS.items() if way in self.ways), None)


@dataclass(frozen=True)
class Conventions:
    """The habits of the file as a whole."""

    mark: DecimalMark
    mark_is_sure: bool
    order: DateOrder | None  # where some column proves it
    semicolons: bool


@dataclass(frozen=True)
class Suffixes:
    unit: str = ""
    factors: dict[str, float] = field(default_factory=dict)
    flags: tuple[str, ...] = ()  # dropped, as footnotes are

    def explain(self, suffix: str) -> bool:
        return suffix in ("", self.unit) or suffix in self.factors or suffix in self.flags


def find_conventions(
    columns: Sequence[Census], separator: str | None, options: ReadOptions
) -> Conventions:
    kinds = [
        (e, Kind.NUMBER if e.is_plain else _natural_kind(e, find_suffixes(e, "", (), None)))
        for e in columns
    ]
    marks = Counter(e.mark for e, kind in kinds if kind is Kind.NUMBER)
    del marks[None]
    orders = {e.order for e, kind in kinds if kind is Kind.DATE and e.order}
    order = options.date_order or (orders.pop() if len(orders) == 1 else options.usual_date_order)
    semicolons = separator == ";"
    if options.decimal:
        return Conventions(options.decimal, True, order, semicolons)
    if marks["."] != marks[","]:
        return Conventions("." if marks["."] > marks[","] else ",", True, order, semicolons)
    if options.usual_decimal == "," and any(e.ambiguous for e in columns):
        return Conventions(",", False, order, semicolons)
    commas = semicolons and (bool(marks) or any("," in e.ambiguous for e in columns))
    return Conventions("," if commas else ".", separator == "," and not marks, order, semicolons)


def make_spec(
    census: Census, asked: ColumnChoices, file: Conventions, options: ReadOptions
) -> ColumnSpec:
    ways = asked.ways
    suffixes = find_suffixes(census, asked.name, ways, asked.usual)
    kind = asked.kind or _natural_kind(census, suffixes, Way.LIMITS in ways)
    if asked.kind is Kind.EMPTY or kind is Kind.TEXT:
        return ColumnSpec(kind)
    if kind is Kind.DATE and census.dates >= census.numbers:
        order = asked.order or options.date_order or census.order
        order = order or _own_order(asked, options) or _likely_order(census, file, asked.name)
        trained_in_utc = options.every_row and asked.usual and not asked.usual.local_time
        return ColumnSpec(
            kind,
            order=order if census.date_parts["first"] else None,
            spelled_dates=True,
            local_time=Way.UTC not in ways and not trained_in_utc,
            swapped=census.is_half_swapped and Way.UNSWAPPED not in ways,
        )
    if census.grouping and not asked.usual:
        file = replace(file, mark="," if census.grouping == "." else ".", mark_is_sure=True)
    mark = asked.mark or options.decimal or census.mark or _own_mark(asked, options)
    footnotes = (*sorted(census.footnotes), *suffixes.flags)
    clock = _clock(census, asked)
    return ColumnSpec(
        kind=Kind.DATE if kind is Kind.DATE else Kind.NUMBER,
        mark=mark or _likely_mark(census, file),
        unit="" if clock else suffixes.unit,
        percent=_percent(census, asked),
        dash_is_zero=_dash_is_zero(census, asked),
        footnotes=() if Way.MARKED_MISSING in ways else footnotes,
        factors=_in_seconds(census) if clock else suffixes.factors,
        clock=clock,
        limits=Way.LIMITS in ways or bool(asked.usual and asked.usual.limits),
    )


def _natural_kind(census: Census, suffixes: Suffixes, limits: bool = False) -> Kind:
    if census.is_plain:
        return Kind.NUMBER
    if not (filled := census.filled):
        if census.signs[Sign.NIL]:
            return Kind.NUMBER
        return Kind.TEXT if census.signs[Sign.NO_NUMBER] else Kind.EMPTY
    # Numbers in another unit than the column's cannot be compared with the rest.
    others = sum(count for suffix, count in census.units.items() if not suffixes.explain(suffix))
    numbers = census.numbers - others + (census.limits if limits else 0)
    if _holds_durations(census):
        numbers = census.durations + sum(census.units[unit] for unit in ("", *SECONDS))
    # With no III or IV beside them, 2021-I and 2021-II may be halves of a year.
    dates = census.dates - (census.romans.total() if max(census.romans, default=0) < 7 else 0)
    values = max(numbers, dates)
    strays = filled - values
    if strays <= STRAY_SHARE * filled or (strays <= 2 and values > strays):
        return Kind.NUMBER if numbers >= dates else Kind.DATE
    return Kind.TEXT


def _holds_durations(census: Census) -> bool:
    """Whether a column holds durations. Bare numbers beside 1:02.4 are under a minute."""
    return census.durations > (0 if "minute" in census.longest else census.units[""])


def _clock(census: Census, asked: ColumnChoices) -> Clock | None:
    if Way.HOURS in asked.ways or Way.MINUTES in asked.ways:
        return "h:mm" if Way.HOURS in asked.ways else "m:ss"
    if asked.usual:
        return asked.usual.clock
    if not _holds_durations(census):
        return None
    longest = census.longest
    if _HOURS_NAME.search(asked.name):
        return "h:mm"
    minutes = longest.get("first", 0) > 24 or "minute" in longest
    short = longest.get("hour", SHORT_HOURS) < SHORT_HOURS
    return "m:ss" if minutes or short or _MINUTES_NAME.search(asked.name) else "h:mm"


def _in_seconds(census: Census) -> dict[str, float]:
    """The seconds in each unit. A bare 45 counts only beside times such as 1:02.4."""
    bare = {"": 1.0} if "minute" in census.longest or not census.durations else {}
    return bare | {unit: size for unit, size in SECONDS.items() if census.units[unit]}


def _percent(census: Census, asked: ColumnChoices) -> Percent | None:
    if not census.symbols["%"]:
        return None
    if Way.POINTS in asked.ways or Way.FRACTION in asked.ways:
        return "points" if Way.POINTS in asked.ways else "fraction"
    if asked.usual and asked.usual.percent:
        return asked.usual.percent
    return "fraction" if census.fractions else "points"


def _dash_is_zero(census: Census, asked: ColumnChoices) -> bool:
    if not census.signs[Sign.DASH] or Way.DASH_MISSING in asked.ways:
        return False
    accounting = census.bracketed or any(symbol not in "%" for symbol in census.symbols)
    return bool(
        accounting or Way.DASH_ZERO in asked.ways or (asked.usual and asked.usual.dash_is_zero)
    )


def _own_mark(asked: ColumnChoices, options: ReadOptions) -> DecimalMark | None:
    """The column's mark in the training file, where that file's columns differed."""
    usual = options.usual_columns.values()
    differed = len({spec.mark for spec in usual if spec.kind is Kind.NUMBER}) > 1
    return asked.usual.mark if asked.usual and differed else None


def _own_order(asked: ColumnChoices, options: ReadOptions) -> DateOrder | None:
    differed = len({spec.order for spec in options.usual_columns.values()} - {None}) > 1
    return asked.usual.order if asked.usual and differed else None


def _likely_mark(census: Census, file: Conventions) -> DecimalMark:
    # With semicolons, 950 beside 1.200 is a thousands point; 0.950 would have a mark too.
    grouped = file.semicolons and "." in census.ambiguous and census.whole
    return "," if grouped and not file.mark_is_sure else file.mark


def _likely_order(census: Census, file: Conventions, name: str) -> DateOrder:
    if file.order:
        return file.order
    parts = census.date_parts
    # Monthly data fall on one day of each month. Within a year, only the first tells them apart
    # from the days of one month.
    if (len(parts["first"]) == 1) != (len(parts["next"]) == 1):
        daily = len(parts["hour"]) > 1 or _DAILY_NAME.search(name)
        firsts = parts["first"] == {1} or (parts["next"] == {1} and MONTHLY_NAME.search(name))
        if len(parts["year"]) > 1 or (firsts and not daily):
            return "dmy" if len(parts["first"]) == 1 else "mdy"
    return "dmy" if census.dotted_dates or file.semicolons or file.mark == "," else "mdy"


def find_suffixes(
    census: Census, name: str, ways: Collection[Way], usual: ColumnSpec | None
) -> Suffixes:
    seen = [suffix for suffix, count in census.units.items() if suffix and count]
    if not seen:
        return Suffixes(usual.unit if usual else "")
    if usual and usual.unit:  # new rows, of a model that counts in that unit
        base = MAGNITUDES.get(usual.unit) if usual.unit not in _ALSO_UNITS else None
        converted = _converted(seen, usual.unit)
        others = [suffix for suffix in seen if suffix in MAGNITUDES and suffix != usual.unit]
        return Suffixes(
            usual.unit, {s: MAGNITUDES[s] / base for s in others} if base else converted
        )
    if Way.SUFFIX_IGNORED in ways:
        return Suffixes(max(seen, key=census.units.__getitem__))
    if signs := _ledger_signs(seen, census, Way.SUFFIX_APPLIED in ways, usual):
        return Suffixes("", signs)
    bare = census.units[""]
    sure = Way.SUFFIX_APPLIED in ways or bool(usual and usual.factors)
    # One suffix all down the column is a unit, unless it touches the digits.
    uniform = len(seen) == 1 and not bare and not census.notated[seen[0]]
    factors = _hemispheres(seen, census, sure or bool(_COORDINATE.match(name)))
    if not factors and (sure or usual or not uniform):
        factors = _magnitudes(seen, census, sure)
    if factors:
        return Suffixes("", factors)
    flags = [suffix for suffix in seen if FLAG.fullmatch(suffix)]
    # 12b among house numbers is no flag, nor is 12p in a column of pence.
    spaced = all(not census.notated[flag] for flag in flags)
    if flags and (spaced or census.mark) and bare >= sum(census.units[flag] for flag in flags):
        return Suffixes(flags=tuple(sorted(flags)))
    unit = usual_unit(census)
    factors = _converted(seen, unit)
    strays = sum(census.units[suffix] for suffix in seen if suffix not in (unit, *factors))
    # Of 5 up and 3 down, neither word is a unit to drop.
    if strays > max(RARE_SHARE * census.numbers, 1) and not re.fullmatch(UNITS, unit) and not usual:
        return Suffixes()
    return Suffixes(unit, factors)


def _converted(seen: list[str], unit: str) -> dict[str, float]:
    """The size in `unit` of each other suffix that measures the same thing."""
    sizes = next((sizes for sizes in _MEASURES if unit.lower() in sizes), {})
    others = (s for s in sorted(seen) if s.lower() in sizes and s not in (unit, "M", "T", "G"))
    return {s: sizes[s.lower()] / sizes[unit.lower()] for s in others}


def _ledger_signs(
    seen: list[str], census: Census, applied: bool, usual: ColumnSpec | None
) -> dict[str, float]:
    """The signs that D and C, or DR and CR, give to amounts. Beside bare ones, either is minus."""
    words = {suffix: suffix.lower().rstrip(".") for suffix in sorted(seen)}
    debits, credits = _DEBITS & {*words.values()}, _CREDITS & {*words.values()}
    signs = {s: -1.0 if w in debits else 1.0 for s, w in words.items() if w in debits | credits}
    if usual and usual.factors:
        same = -1.0 in usual.factors.values()
        return {s: usual.factors.get(s, sign) for s, sign in signs.items()} if same else {}
    # 12C and 14D are seats, 5 d is days, 20 C is degrees, and -1.25 D is dioptres.
    amounts = census.mark or any(census.symbols) or not any(census.notated[s] for s in signs)
    if not amounts or ({"c", "d"} & {*seen} and census.units[""]):
        return {}
    others = sum(census.units[suffix] for suffix in seen if suffix not in signs)
    if others or (debits and credits):
        return signs if debits and credits and others < STRAY_SHARE * census.numbers else {}
    lone = [*debits, *credits] in (["c"], ["d"])
    if census.negatives or (lone and not (census.mark and census.units[""] + len(debits))):
        return {}
    # Beside whole rupees, 1.2 Cr is crores.
    crores = applied or census.widths.get("", 9) >= census.widths.get("Cr", 9) + 4
    return {} if credits and (crores or not census.units[""]) else dict.fromkeys(signs, -1.0)


def usual_unit(census: Census) -> str:
    """The column's commonest unit. Letters such as the B of 2B are none; a degree sign is."""
    units = census.units
    written = (unit for unit in units if unit in ("", "°") or units[unit] > census.notated[unit])
    return max(written, key=lambda unit: (units[unit], not unit), default="")


def is_ledger_side(suffix: str) -> bool:
    return suffix.lower().rstrip(".") in _DEBITS | _CREDITS


def could_scale(unit: str) -> bool:
    """Whether a unit that was dropped might have been a magnitude or a hemisphere."""
    return unit in ("S", "W") or (unit in MAGNITUDES and unit not in _ALSO_UNITS)


def _hemispheres(seen: list[str], census: Census, sure: bool) -> dict[str, float]:
    letters = {suffix: _COMPASS.get(suffix, suffix.lstrip("°º")) for suffix in seen}
    if {*seen} in ({"n", "s"}, {"e", "w"}):
        letters = {suffix: suffix.upper() for suffix in seen}
    found = {*letters.values()} - {""}
    # A lone N or W is newtons or watts, unless a degree sign or the name says otherwise.
    plain = any(suffix[0] in "°º" or suffix in _COMPASS for suffix in seen)
    touching = census.mark and not census.units[""] and census.notated["S"]
    if not found or not (sure or plain or touching or len(found) > 1):
        return {}
    signs = next((axis for axis in (_LATIN_AXIS, *_AXES) if found <= axis.keys()), None)
    return {suffix: signs.get(letters[suffix], 1.0) for suffix in sorted(seen)} if signs else {}


def _magnitudes(seen: list[str], census: Census, sure: bool) -> dict[str, float]:
    known = {suffix: MAGNITUDES[suffix] for suffix in sorted(seen) if suffix in MAGNITUDES}
    money = any(symbol not in "%" for symbol in census.symbols)
    billions = "B" in known and bool(census.mark)  # 1.5B is no label
    plain = bool(known.keys() - _ALSO_UNITS)
    count = sum(census.units[suffix] for suffix in known)
    # 1M, 3M and 6M beside 1Y are terms, and M beside F is a sex.
    strays = census.words + sum(census.units[s] for s in seen if s not in known)
    likely = (money or billions or plain) and strays <= max(count, census.units[""]) / 4
    return known if sure or likely else {}
