"""The ways in which people write a number."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Flags, Floats
from explorer.tables.options import DecimalMark

MARKS: tuple[DecimalMark, ...] = (".", ",")
EXACT_DIGITS = 15  # a float holds every whole number this long

Characters = NDArray[np.unsignedinteger[Any]]  # a row for each cell

_POWERS = np.array([float(10**power) for power in range(23)])  # all that are exact
CURRENCY = (
    r"[A-Z]{0,3}[$€£¥₹₩₽₺₪₫₱₦₴฿¢]|kr\.?|zł|Kč|Ft|Rs\.?|Rp\.?|Fr\.|S/\.?"
    r"|USD|EUR|GBP|BRL|JPY|CNY|INR|CHF|CAD|AUD|NZD|MXN|ARS|CLP|COP|SEK|NOK|DKK|PLN|CZK|ZAR|RUB"
)
# Letters that touch the digits are a unit only if listed: "2B" and "1st" are labels.
UNITS = (
    r"[kcmµμn]?m[²³23]?|[kmµμ]?g|[mcd]?[lL]|lbs?|oz|ft[²³23]?|sqft|mi|ha|[mµμ]?s|min|hr?s?|yrs?"
    r"|[°º][CF]?|[kMG]?Wh?|[kMG]?Hz|[kh]?Pa|bar|psi|[kKMGT]B|k?cal|km/h|m/s|mph|mpg|hp|cc|ppm|‰"
)
_NUMERAL = re.compile(
    rf"""(?P<open>\()?\s*(?P<sign>[-+])?\s*(?P<before>{CURRENCY})?\s*
    (?P<inner_open>\()?\s*(?P<inner_sign>[-+])?\s*
    (?P<digits>[.,]?9(?:[9.,'’ ]*9)?[.,]?(?:[eE][-+]?9+)?)
    \s*(?P<inner_close>\))?\s*
    (?:(?P<after>%|{CURRENCY})|(?P<unit>{UNITS}|(?<=\s)[^\W\d][^\s()9]{{0,11}}))?
    \s*(?P<close>\))?(?P<last_sign>-)?""",
    re.VERBOSE,
)
_ACCOUNTING_ZERO = re.compile(rf"(?:{CURRENCY})\s*-|-\s*(?:{CURRENCY})")
_AMBIGUOUS = re.compile(r"9{1,3}[.,]999")


def _digits_pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<by>[{other}'’ ])(?:999(?P=by))*999"
    indian = r"9{1,2}(?:,99)+,999|" if other == "," else ""
    return re.compile(rf"(?:{indian}{grouped}|9*)(?:[{mark}]9*)?(?:[eE][-+]?9+)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}


def characters_of(cells: list[str]) -> Characters:
    """Cells of one shape are equally long, so their characters form a matrix."""
    text = "".join(cells)
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8).reshape(len(cells), -1)
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").reshape(len(cells), -1)


def whole_numbers(digits: Characters) -> Floats:
    """The low four bits are a digit's value, in ASCII and in full width alike."""
    return np.asarray((digits & 0xF) @ _POWERS[digits.shape[1] - 1 :: -1])


@dataclass(frozen=True)
class Numeral:
    """How to read every cell of one shape."""

    start: int  # of the digits
    digits: str  # their shape
    marks: tuple[DecimalMark, ...]  # the decimal marks under which it is a number
    ambiguous: str  # the mark in a shape like 1.234, which both read, differently
    negative: bool
    bracketed: bool
    symbol: str  # a currency or %
    unit: str  # or any other letters after the digits
    plain: bool  # nothing but a sign, digits and at most one mark
    notated: bool = False  # it has one of the two below, or a suffix that may make it a label
    footnote: str = ""
    limit: bool = False  # as <0.5 is
    stored: bool = False  # a true number, whose point is none of the writer's choosing

    def values(self, characters: Characters, mark: DecimalMark, power: int = 0) -> Floats:
        """Times ten to that power. NaN for cells that are no number under that decimal mark."""
        mark = "." if self.stored else mark
        if mark not in self.marks:
            return np.full(len(characters), np.nan)
        places = [self.start + at for at, sign in enumerate(self.digits) if sign == "9"]
        shift = power - self.digits.partition(mark)[2].count("9")
        if len(places) > EXACT_DIGITS or abs(shift) >= len(_POWERS) or "e" in self.digits.lower():
            with np.errstate(over="ignore"):
                values = self._parsed(characters, mark) * 10.0**power
        else:  # both sides are exact, so the one rounding is that of `float`
            whole = whole_numbers(characters[:, places])
            values = whole * _POWERS[shift] if shift > 0 else whole / _POWERS[-shift]
        if self.ambiguous not in ("", mark):
            values[self.are_fractions(characters)] = np.nan
        return -values if self.negative else values

    def _parsed(self, characters: Characters, mark: DecimalMark) -> Floats:
        width = len(self.digits)
        cells = characters[:, self.start : self.start + width].astype(np.uint32).view(f"U{width}")
        digits = unicodedata.normalize("NFKC", "|".join(cells.ravel().tolist()))
        ignored = "'’ " + ("," if mark == "." else ".")
        digits = digits.translate(str.maketrans(mark + "−–—‐‑‒", ".------", ignored))
        return np.fromiter(map(float, digits.split("|")), np.float64, len(characters))

    def are_fractions(self, characters: Characters) -> Flags:
        """Of ambiguous cells: no one writes 0,512 for five hundred and twelve."""
        return np.asarray(characters[:, self.start] == ord("0"))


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
        start=found.start("digits"),
        digits=digits,
        marks=marks,
        ambiguous=digits[-4] if _AMBIGUOUS.fullmatch(digits) else "",
        negative=bool(opened) or signs == ["-"],
        bracketed=bool(opened),
        symbol=found["before"] or found["after"] or "",
        unit=unit.lower().removesuffix("s") if len(unit) > 3 else unit,
        plain=re.fullmatch(r"[-+]?9*[.,]?9*(?:[eE][-+]?9+)?", shape) is not None,
    )
