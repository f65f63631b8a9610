"""Numbers as people read and type them. Files and flags never pass through here."""

import math
import re
from datetime import date, timedelta
from functools import cache

from explorer.messages.language import ENGLISH, language

DAY_ZERO = date(1970, 1, 1)
UNDEFINED = "—"
GROUPED_FROM = 10_000  # so that a year stays a year


@cache
def _marks(code: str) -> dict[int, str]:
    """A table from Python's marks to the language's. Babel is too slow for each frame."""
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return str.maketrans({".": get_decimal_symbol(code), ",": get_group_symbol(code)})


def _localize(text: str, code: str | None) -> str:
    code = code or language()
    # Python's marks are the English ones, which spares that launch the loading of Babel's data.
    return (text if code == ENGLISH else text.translate(_marks(code))).replace("-", "−")


def format_count(count: int, code: str | None = None) -> str:
    return _localize(f"{count:,}", code)


def format_number(
    value: float | None,
    digits: int = 6,
    code: str | None = None,
    *,
    grouped_from: float = GROUPED_FROM,
) -> str:
    """A number to read, with `digits` significant figures, or a dash where there is none."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    mantissa, _e, exponent = f"{value + 0.0:,.{digits}g}".partition("e")
    if exponent and 0 < int(exponent) <= max(digits, 5):
        mantissa, exponent = f"{value:,.0f}", ""
    if "," in mantissa and abs(float(plain := mantissa.replace(",", ""))) < grouped_from:
        mantissa = plain
    return _localize(f"{mantissa}e{int(exponent)}" if exponent else mantissa, code)


def format_typed(value: float | None, digits: int = 6) -> str:
    """A number for a text field, with no thousands marks, so `parse_number` reads it back."""
    return format_number(value, digits, grouped_from=math.inf)


def format_day(days: float) -> str:
    try:
        return (DAY_ZERO + timedelta(days=math.floor(days))).isoformat()
    except (OverflowError, ValueError):
        return format_number(days)


def parse_number(text: str) -> float | None:
    """A typed number with either decimal mark and no thousands mark, or None."""
    try:
        value = float(text.strip().replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def looks_grouped(text: str) -> bool:
    """Whether the one mark in it is where this language would put a thousands mark."""
    mark = re.escape(_localize(",", None))
    return bool(re.fullmatch(rf"[-−+]?[1-9]\d{{0,2}}{mark}\d{{3}}", text.strip()))


def parse_count(text: str) -> int | None:
    """A typed whole number, such as 1500, 1,500, 1.500 or 1e6; or None."""
    text = text.strip()
    if re.fullmatch(r"\d{1,24}|[1-9]\d{0,2}([., ]\d{3}){1,7}", text):
        return int(re.sub(r"\D", "", text))
    value = parse_number(text)
    return int(value) if value is not None and value >= 0 and value.is_integer() else None
