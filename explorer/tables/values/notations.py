"""Numbers with something attached: a footnote, a limit, a magnitude or a hemisphere."""

import re
from dataclasses import replace

from explorer.tables.values.numerals import UNITS, Numeral, numeral_of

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
    r"(?P<number>.+?) *(?P<mark>[*#†‡§^⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]{1,4}|(?:\[[^\[\]]{1,12}\])+|\(9\)|\(\*+\)"
    r"|\^[a-z]|(?:±|\+/-) ?[9.,]+|(?<= )\([9.,]+ ?%?\)"
    r"|\((?P<remark>[^\W\d][^()]{0,60})\)|(?<= )(?:#|//|<-).*)"
)
_KINDS_OF_MARK = {"(": "(…)", "[": "[…]", "#": "#", "/": "//", "<": "<-", "±": "±", "+": "±"}
_LEADING = re.compile(r"(?:(?P<mark>[*†‡~≈])|(?P<limit>[<>]=?|[≤≥])) *")
_SUFFIX = re.compile(
    r"(?P<number>.*9) ?(?P<suffix>[kKMBGTa-fpr]|MM|[mb]l?n|[MB]n|tn|bi|mil|[°º]? ?[NSEWOL])"
    r"(?P<close>\)?)"
)
_HEMISPHERE_FIRST = re.compile(r"(?P<suffix>[NSEW]) ?(?P<number>9{1,3}[.,]9+)[°º]?")


def notated_numeral_of(shape: str) -> Numeral | None:
    """For a shape that is no number as it stands. Its column decides whether it is read as one."""
    if found := _LEADING.match(shape):
        numeral = _moved(_unmarked(shape[found.end() :]), found.end())
        return numeral and replace(
            numeral, footnote=found["mark"] or "", limit=bool(found["limit"])
        )
    if shape.endswith("+"):  # 10+ is ten or more
        numeral = _moved(_unmarked(shape[:-1]), 0)
        return numeral and replace(numeral, limit=True)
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
    if found is None:
        return None
    number = found["number"] + found.groupdict().get("close", "")
    numeral = _moved(numeral_of(number), found.start("number"))
    if not numeral or numeral.unit:
        return None
    return replace(numeral, unit=found["suffix"].replace(" ", ""))


def _moved(numeral: Numeral | None, by: int) -> Numeral | None:
    """As part of a longer shape, `by` characters in."""
    return numeral and replace(numeral, start=numeral.start + by, plain=False, notated=True)
