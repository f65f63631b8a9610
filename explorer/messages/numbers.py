"""Numbers as people read and type them. Files and flags never pass through here."""

import math
import re
from datetime import date, timedelta

from explorer.messages.language import ENGLISH, language

_SWAP_MARKS = str.maketrans(",.", ".,")
DAY_ZERO = date(1970, 1, 1)
UNDEFINED = "—"


def _localize(text: str, code: str | None) -> str:
    return text if (code or language()) == ENGLISH else text.translate(_SWAP_MARKS)


def format_count(count: int, code: str | None = None) -> str:
    return _localize(f"{count:,}", code)


def format_number(value: float | None, digits: int = 6, code: str | None = None) -> str:
    """`digits` significant figures, without thousands marks; a dash where there is no number."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    mantissa, _e, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if exponent and 0 < int(exponent) <= max(digits, 5):
        mantissa, exponent = f"{value:.0f}", ""
    text = f"{mantissa}e{int(exponent)}" if exponent else mantissa
    return _localize(text, code).replace("-", "−")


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
