"""How each column is read, decided from its own cells with the rest of the file as evidence."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from explorer.tables.options import DateOrder, DecimalMark, Kind, ReadOptions
from explorer.tables.values.cells import Sign
from explorer.tables.values.evidence import Evidence

STRAY_SHARE = 0.2  # more words than this make a column text


@dataclass(frozen=True)
class ColumnSpec:
    """All that decides a column's values: if it changes, the column must be read again."""

    kind: Kind
    mark: DecimalMark = "."
    unit: str = ""
    dash_is_zero: bool = False
    order: DateOrder = "dmy"
    spelled_dates: bool = True  # else numbers that stand for dates


@dataclass(frozen=True)
class Conventions:
    """The habits of the file as a whole."""

    mark: DecimalMark
    mark_is_sure: bool
    order: DateOrder | None  # where some column proves it
    semicolons: bool


def find_conventions(
    columns: Sequence[Evidence], separator: str | None, options: ReadOptions
) -> Conventions:
    marks = Counter(e.mark for e in columns if e.mark and _natural_kind(e) is Kind.NUMBER)
    orders = {e.order for e in columns if e.order and _natural_kind(e) is Kind.DATE}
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


def make_specs(
    columns: Sequence[Evidence], file: Conventions, kinds: Mapping[int, Kind], options: ReadOptions
) -> list[ColumnSpec]:
    return [_spec(evidence, file, kinds.get(at), options) for at, evidence in enumerate(columns)]


def _spec(
    evidence: Evidence, file: Conventions, forced: Kind | None, options: ReadOptions
) -> ColumnSpec:
    kind = forced or _natural_kind(evidence)
    if forced is Kind.EMPTY or kind is Kind.TEXT:
        return ColumnSpec(kind)
    if kind is Kind.DATE and evidence.dates >= evidence.numbers:
        order = options.date_order or evidence.order or _likely_order(evidence, file)
        return ColumnSpec(kind, order=order if evidence.date_parts else "dmy")
    accounting = evidence.bracketed or any(symbol not in "%" for symbol in evidence.symbols)
    return ColumnSpec(
        kind=Kind.DATE if kind is Kind.DATE else Kind.NUMBER,
        mark=options.decimal or evidence.mark or _likely_mark(evidence, file),
        unit=_usual_unit(evidence),
        dash_is_zero=bool(accounting and evidence.signs[Sign.DASH]),
        spelled_dates=False,
    )


def _usual_unit(evidence: Evidence) -> str:
    return max(evidence.units, key=lambda unit: (evidence.units[unit], not unit), default="")


def readable_numbers(evidence: Evidence) -> int:
    """Numbers in another unit than the column's cannot be compared with the rest."""
    usual = _usual_unit(evidence)
    others = sum(count for unit, count in evidence.units.items() if unit not in ("", usual))
    return evidence.numbers - others


def _natural_kind(evidence: Evidence) -> Kind:
    filled = evidence.numbers + evidence.dates + evidence.words
    if not filled:
        worded = evidence.signs[Sign.NO_NUMBER]
        return Kind.TEXT if worded else Kind.EMPTY
    numbers = readable_numbers(evidence)
    values = max(numbers, evidence.dates)
    strays = filled - values
    if strays <= STRAY_SHARE * filled or (strays <= 2 and values > strays):
        return Kind.NUMBER if numbers >= evidence.dates else Kind.DATE
    return Kind.TEXT


def _likely_mark(evidence: Evidence, file: Conventions) -> DecimalMark:
    # With semicolons, 950 beside 1.200 is a thousands point; 0.950 would have a mark too.
    grouped = file.semicolons and "." in evidence.ambiguous and evidence.whole
    return "," if grouped and not file.mark_is_sure else file.mark


def _likely_order(evidence: Evidence, file: Conventions) -> DateOrder:
    if file.order:
        return file.order
    parts = evidence.date_parts
    # Monthly data fall on the same day of each month; few series cover January alone for years.
    if parts and len(parts["year"]) > 1 and (len(parts["first"]) == 1) != (len(parts["next"]) == 1):
        return "dmy" if len(parts["first"]) == 1 else "mdy"
    return "dmy" if evidence.dotted_dates or file.semicolons or file.mark == "," else "mdy"
