"""The ways in which people write a number, with any currency, unit, footnote or limit."""

import re
import unicodedata
from dataclasses import dataclass, replace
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
    \s*(?P<close>\))?(?P<last_sign>-|(?:(?<=[.,]99)|(?<=[.,]99\ ))\+)?""",
    re.VERBOSE,
)
_ACCOUNTING_ZERO = re.compile(rf"(?:{CURRENCY})\s*-|-\s*(?:{CURRENCY})")
_AMBIGUOUS = re.compile(r"9{1,3}[.,]999")
# As `Numeral.unit` spells them: a long word is in lower case, less its final s.
MAGNITUDES = (
    dict.fromkeys(("k", "K", "mil", "thousand", "tsd.", "Tsd"), 1e3)
    | dict.fromkeys(("M", "m", "MM", "mn", "Mn", "mln", "mi", "Mio", "mio.", "million"), 1e6)
    | dict.fromkeys(("milhão", "milhõe", "millón", "millone"), 1e6)
    | dict.fromkeys(("B", "b", "G", "bn", "Bn", "bln", "bi", "Mrd", "mrd.", "billion"), 1e9)
    | dict.fromkeys(("bilhão", "bilhõe"), 1e9)
    | dict.fromkeys(("T", "t", "tn", "tri", "trillion", "trilhão", "trilhõe"), 1e12)
    | {"lakh": 1e5, "Lac": 1e5, "crore": 1e7, "Cr": 1e7}
)
# The flags of statistical offices: provisional, estimated, revised, a break in the series…
FLAG = re.compile(
    r"[a-fpru]{1,3}|[EPR]|est\.?|rev\.?|(?:prov|prel|estim|revis|approx|aprox)[^\W\d]*\.?"
)

_FOOTNOTE = re.compile(
    r"(?P<number>.+?) *(?P<mark>[*#†‡§^⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]{1,4}|(?:\[[^\[\]]{1,12}\])+|\(\*+\)"
    r"|(?:\(9{1,3}(?:, ?9{1,2})*\) ?)+"
    r"|\^[a-z]|(?:±|\+/-) ?[9.,]+|(?<= )\([9.,]+ ?%?\)"
    r"|\((?P<remark>[^\W\d][^()]{0,60})\)|(?<= )(?:#|//|<-).*)"
)
_KINDS_OF_MARK = {"(": "(…)", "[": "[…]", "#": "#", "/": "//", "<": "<-", "±": "±", "+": "±"}
_LEADING = re.compile(r"(?:(?P<mark>[*†‡~≈])|(?P<limit>[<>]=?|[≤≥])) *")
_SUFFIX = re.compile(
    r"(?P<number>.*9) ?(?P<suffix>[kKMBGTa-fpr]|MM|[mb]l?n|[MB]n|tn|bi|mil|[°º]? ?[NSEWOL])"
    r"(?P<close>\)?)"
)
_SIDE = r"(?P<suffix>[CD]|[CD][Rr]|D[Bb]|[cd]r|(?<=\()[-+](?=\)))"  # of a ledger
_SIDE_LAST = re.compile(rf"(?P<number>[^()]*9) ?\(?{_SIDE}\.?\)?")
_SIDE_FIRST = re.compile(rf"{_SIDE}\.? (?P<number>.*9[.,]99)")
_HEMISPHERE_FIRST = re.compile(r"(?P<suffix>[NSEW]) ?(?P<number>9{1,3}[.,]9+)[°º]?")


def _digits_pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<by>[{other}'’ ])(?:999(?P=by))*999"
    indian = r"9{1,2}(?:,99)+,999|" if other == "," else ""
    return re.compile(rf"(?:{indian}{grouped}|9*)(?:[{mark}]9*)?(?:[eE][-+]?9+)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}


def characters_of(cells: list[str]) -> Characters:
    """Cells of one shape, which are equally long, as a matrix of characters."""
    text = "".join(cells)
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8).reshape(len(cells), -1)
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").reshape(len(cells), -1)


def whole_numbers(digits: Characters) -> Floats:
    """The number in each row. A digit's low four bits are its value, in full width too."""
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

    @property
    def whole_digits(self) -> int:
        """How many digits come before the decimals, or before the mark of 2.345."""
        digits = self.digits.partition(self.marks[0])[0] if len(self.marks) == 1 else self.digits
        return (self.digits[:-4] if self.ambiguous else digits).count("9")

    def values(self, characters: Characters, mark: DecimalMark, power: int = 0) -> Floats:
        """The numbers times ten to that power; NaN for cells that are none under that mark."""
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
        """Which ambiguous cells start with 0: no one writes 0,512 for five hundred and twelve."""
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


def notated_numeral_of(shape: str) -> Numeral | None:
    """The numeral in a shape that is none as it stands. Its column decides if it counts."""
    if found := _LEADING.match(shape):
        numeral = _moved(_unmarked(shape[found.end() :]), found.end())
        return numeral and replace(
            numeral, footnote=found["mark"] or "", limit=bool(found["limit"])
        )
    if shape.endswith("+"):  # 10+ is ten or more
        numeral = _moved(_unmarked(shape[:-1]), 0)
        return numeral and replace(numeral, limit=True)
    if found := _SIDE_LAST.fullmatch(shape) or _SIDE_FIRST.fullmatch(shape):
        return _with_suffix(found)
    found = _FOOTNOTE.fullmatch(shape)
    if found is None:
        return _suffixed(shape)
    remark, mark = found["remark"] or "", found["mark"]
    # 300 (g) is in another unit, and 10³ is a power.
    scaled = re.fullmatch(UNITS, remark) or remark.lower().removesuffix("s") in MAGNITUDES
    if (scaled and not FLAG.fullmatch(remark)) or re.fullmatch(r"99[⁰¹²³⁴-⁹]+", shape):
        return None
    numeral = _moved(_unmarked(found["number"]), 0)
    return numeral and replace(numeral, footnote=_KINDS_OF_MARK.get(mark[0], mark))


def _unmarked(shape: str) -> Numeral | None:
    return numeral_of(shape) or _suffixed(shape)


def _suffixed(shape: str) -> Numeral | None:
    found = _SUFFIX.fullmatch(shape) or _HEMISPHERE_FIRST.fullmatch(shape)
    return _with_suffix(found) if found else None


def _with_suffix(found: re.Match[str]) -> Numeral | None:
    number = found["number"] + found.groupdict().get("close", "")
    numeral = _moved(numeral_of(number), found.start("number"))
    if not numeral or numeral.unit:
        return None
    return replace(numeral, unit=found["suffix"].replace(" ", ""))


def _moved(numeral: Numeral | None, by: int) -> Numeral | None:
    """A numeral as part of a longer shape, `by` characters in."""
    return numeral and replace(numeral, start=numeral.start + by, plain=False, notated=True)
