"""Ticks at round dates: the starts of years, months, days or hours."""

from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

_FIRST_DAY, _LAST_DAY = -718_000.0, 2_900_000.0  # well within the years 1 to 9999
_SHORTEST_DAYS = 5 / 86_400
_FEWEST_TICKS = 6  # with room for fewer, the locator has no step for some spans
_UNITS = ("Y", "M", "D", "m", "s")


@lru_cache(maxsize=32)
def date_ticks(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    """Days since 1970-01-01, and their ISO labels with no more detail than they need."""
    dates: Any = import_module("matplotlib.dates")  # slow to load, and has no types

    low = min(max(low, _FIRST_DAY), _LAST_DAY)
    high = max(min(high, _LAST_DAY), low + _SHORTEST_DAYS)
    locator = dates.AutoDateLocator(tz="UTC", minticks=2, maxticks=max(most, _FEWEST_TICKS))
    ends = dates.num2date([low, high], tz="UTC")
    days = np.asarray(locator.tick_values(*ends))
    days = days[(days >= low) & (days <= high)]
    if len(days) > 2:  # the 31st would crowd the 1st
        gaps = np.diff(days)
        days = days[np.append(gaps > 0.8 * np.median(gaps), True)]
    days = days[:: max(1, -(-len(days) // most))]
    moments = np.round(days * 86_400).astype("datetime64[s]")
    unit = next(unit for unit in _UNITS if (moments.astype(f"datetime64[{unit}]") == moments).all())
    labels = [str(moment).replace("T", " ") for moment in moments.astype(f"datetime64[{unit}]")]
    return days.tolist(), labels
