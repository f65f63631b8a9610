"""The ways in which people write a number."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.tables.options import DecimalMark

MARKS: tuple[DecimalMark, ...] = (".", ",")

_CURRENCY = (
    r"[A-Z]{0,3}[$€£¥₹₩₽₺₪₫₱₦₴฿¢]|kr\.?|zł|Kč|Ft|Rs\.?|Rp\.?|Fr\.|S/\.?"
    r"|USD|EUR|GBP|BRL|JPY|CNY|INR|CHF|CAD|AUD|NZD|MXN|ARS|CLP|COP|SEK|NOK|DKK|PLN|CZK|ZAR|RUB"
)
# Letters that touch the digits are a unit only if listed: "2B" and "1st" are labels.
UNITS = (
    r"[kcmµμn]?m[²³23]?|[kmµμ]?g|[mcd]?[lL]|lbs?|oz|ft[²³23]?|sqft|mi|ha|[mµμ]?s|min|hr?s?|yrs?"
    r"|[°º][CF]?|[kMG]?Wh?|[kMG]?Hz|[kh]?Pa|bar|psi|[kKMGT]B|k?cal|km/h|m/s|mph|mpg|hp|cc|ppm|‰"
)
_NUMERAL = re.compile(
    rf"""(?P<open>\()?\s*(?P<sign>[-+])?\s*(?P<before>{_CURRENCY})?\s*
    (?P<inner_open>\()?\s*(?P<inner_sign>[-+])?\s*
    (?P<digits>[.,]?9(?:[9.,'’ ]*9)?[.,]?(?:[eE][-+]?9+)?)
    \s*(?P<inner_close>\))?\s*
    (?:(?P<after>%|{_CURRENCY})|(?P<unit>{UNITS}|(?<=\s)[^\W\d][^\s()9]{{0,11}}))?
    \s*(?P<close>\))?(?P<last_sign>-)?""",
    re.VERBOSE,
)
_ACCOUNTING_ZERO = re.compile(rf"(?:{_CURRENCY})\s*-|-\s*(?:{_CURRENCY})")
_AMBIGUOUS = re.compile(r"9{1,3}[.,]999")


def _digits_pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<by>[{other}'’ ])(?:999(?P=by))*999"
    indian = r"9{1,2}(?:,99)+,999|" if other == "," else ""
    return re.compile(rf"(?:{indian}{grouped}|9*)(?:[{mark}]9*)?(?:[eE][-+]?9+)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}


@dataclass(frozen=True)
class Numeral:
    """How to read every cell of one shape."""

    digits: slice
    marks: tuple[DecimalMark, ...]  # the decimal marks under which it is a number
    ambiguous: str  # the mark in a shape like 1.234, which both read, differently
    negative: bool
    bracketed: bool
    symbol: str  # a currency or %
    unit: str
    plain: bool  # nothing but a sign, digits and at most one mark

    def values(self, cells: list[str], mark: DecimalMark) -> Floats:
        """NaN for cells that are no number under that decimal mark."""
        if mark not in self.marks:
            return np.full(len(cells), np.nan)
        digits = unicodedata.normalize("NFKC", "|".join([cell[self.digits] for cell in cells]))
        ignored = "'’ " + ("," if mark == "." else ".")
        digits = digits.translate(str.maketrans(mark + "−–—‐‑‒", ".------", ignored))
        values = np.fromiter(map(float, digits.split("|")), np.float64, len(cells))
        if self.ambiguous not in ("", mark):
            values[self.are_fractions(cells)] = np.nan
        return -values if self.negative else values

    def are_fractions(self, cells: list[str]) -> Flags:
        """Of ambiguous cells: no one writes 0,512 for five hundred and twelve."""
        return np.array([cell[self.digits.start] == "0" for cell in cells])


def is_accounting_zero(shape: str) -> bool:
    return _ACCOUNTING_ZERO.fullmatch(shape) is not None


def numeral_of(shape: str) -> Numeral | None:
    found = _NUMERAL.fullmatch(shape)
    if found is None:
        return None
    opened = bool(found["open"]) + bool(found["inner_open"])
    closed = bool(found["close"]) + bool(found["inner_close"])
    signs = [sign for sign in found.group("sign", "inner_sign", "last_sign") if sign]
    digits = found["digits"]
    marks = tuple(mark for mark in MARKS if _DIGITS[mark].fullmatch(digits))
    if opened != closed or opened + len(signs) > 1 or not marks:
        return None
    unit = found["unit"] or ""
    if opened and unit:  # a remark such as "(12 rows)"
        return None
    return Numeral(
        digits=slice(*found.span("digits")),
        marks=marks,
        ambiguous=digits[-4] if _AMBIGUOUS.fullmatch(digits) else "",
        negative=bool(opened) or signs == ["-"],
        bracketed=bool(opened),
        symbol=found["before"] or found["after"] or "",
        unit=unit.lower().removesuffix("s") if len(unit) > 3 else unit,
        plain=re.fullmatch(r"[-+]?9*[.,]?9*(?:[eE][-+]?9+)?", shape) is not None,
    )
