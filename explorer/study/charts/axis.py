"""An axis maps values to places from 0 to 1, so that no renderer meets a number like 1e300."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Floats
from explorer.messages import at_most, distinct_names, format_count, format_number
from explorer.messages.numbers import GROUPED_FROM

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


_MARGIN = 0.05
_LARGEST = 1e305
FAR = 30.0  # frames away; painters crawl over lines that go farther
_FINEST = 1e-12  # of the values on show: a closer zoom would show only rounding
_LEVEL_LETTERS = 16


class Scale(Enum):
    LINEAR = auto()
    LOG = auto()
    EPOCHS = auto()  # linear, in whole numbers
    LOG_EPOCHS = auto()  # log(1 + epoch), which has room for epoch 0
    DAYS = auto()
    BARE = auto()  # linear, and not drawn: the chart is a picture


def _forward(scale: Scale, values: ArrayLike) -> Floats:
    array: Floats = np.fmax(np.fmin(np.asarray(values, dtype=float), _LARGEST), -_LARGEST)
    if scale is Scale.LOG:
        return np.log10(np.maximum(array, 1 / _LARGEST))
    return np.log10(np.maximum(1 + array, 1 / _LARGEST)) if scale is Scale.LOG_EPOCHS else array


@dataclass(frozen=True)
class Axis:
    """A range of values, and how they are spaced and labelled."""

    label: str
    low: float  # as `_forward` gives them
    high: float
    scale: Scale = Scale.LINEAR
    levels: tuple[str, ...] = ()  # the names of the values 0, 1, 2…

    @staticmethod
    def around(
        label: str, *values: ArrayLike, scale: Scale = Scale.LINEAR, levels: tuple[str, ...] = ()
    ) -> "Axis":
        everything = np.concatenate([np.ravel(_forward(scale, part)) for part in values])
        low, high = float(everything.min()), float(everything.max())
        margin = max(_MARGIN * (high - low), 1e-13 * abs(high))
        if low == high:
            margin = 1.0 if scale is Scale.LOG else abs(high) / 10 or 1.0
        return Axis(label, low - margin, high + margin, scale, levels)

    def place(self, values: ArrayLike, far: float = FAR) -> Floats:
        with np.errstate(over="ignore"):
            places = (_forward(self.scale, values) - self.low) / (self.high - self.low)
        return np.minimum(np.maximum(places, -far), far)  # several times quicker than `clip`

    def value_at(self, place: float) -> float:
        return self._backward(self._drawn_at(float(place)))

    def _drawn_at(self, place: float) -> float:
        return self.low + place * (self.high - self.low)

    def between(self, first: float, second: float, share: float) -> float:
        """The value that is drawn this share of the way from one to the other."""
        ends = _forward(self.scale, [first, second])
        return self._backward(float(ends[0] + share * (ends[1] - ends[0])))

    def _backward(self, drawn: float) -> float:
        if self.scale in {Scale.LOG, Scale.LOG_EPOCHS}:
            return math.pow(10, min(drawn, math.log10(_LARGEST))) - (self.scale is Scale.LOG_EPOCHS)
        return drawn

    def is_like(self, other: "Axis") -> bool:
        return (self.label, self.scale, self.levels) == (other.label, other.scale, other.levels)

    def zoomed(self, factor: float, place: float) -> "Axis":
        """Zoom in by this factor, with the value at `place` kept there."""
        at, span = self._drawn_at(place), (self.high - self.low) / factor
        return self._over(at - place * span, at + (1 - place) * span)

    def shifted(self, share: float) -> "Axis":
        return self._over(self._drawn_at(share), self._drawn_at(1 + share))

    def _over(self, low: float, high: float) -> "Axis":
        """This axis over another range, or unchanged if that range could not be drawn."""
        most = math.log10(_LARGEST) if self.scale in {Scale.LOG, Scale.LOG_EPOCHS} else _LARGEST
        size = max(abs(low), abs(high))
        drawable = size <= most and high - low > max(_FINEST * size, 1 / _LARGEST)
        return replace(self, low=low, high=high) if drawable else self

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """The places of the ticks, and their labels."""
        values, labels = self._labelled(max(3, most))
        places = self.place(values).tolist()
        return [(at, label) for at, label in zip(places, labels, strict=True) if 0 <= at <= 1]

    def _labelled(self, most: int) -> tuple[list[float], list[str]]:
        low, high = self.low, self.high
        if self.scale is Scale.BARE:
            return [], []
        if self.levels:
            shown = range(0, len(self.levels), -(-len(self.levels) // most))
            names = _short_levels(self.levels)
            return [*map(float, shown)], [names[index] for index in shown]
        if self.scale is Scale.DAYS:
            return date_ticks(low, high, most)
        if self.scale is Scale.LOG_EPOCHS:
            values = _epoch_values(max(low, 0.0), high, most)
        elif self.scale is Scale.LOG:
            values = _log_values(low, high, most)
        else:
            values = _round_values(low, high, most, 1 if self.scale is Scale.EPOCHS else 0)
        if self.scale in {Scale.EPOCHS, Scale.LOG_EPOCHS}:
            values = [value for value in values if value >= 0]
            return values, [format_count(round(value)) for value in values]
        large = any(abs(value) >= GROUPED_FROM for value in values)  # then 5,000 is grouped too
        return values, [_tick(value, 0 if large else GROUPED_FROM) for value in values]


@lru_cache(maxsize=16)
def _short_levels(levels: tuple[str, ...]) -> list[str]:
    return distinct_names(levels, at_most(_LEVEL_LETTERS))


def _tick(value: float, grouped_from: float) -> str:
    """A tick's label. Round millions are shorter as powers of ten."""
    digits, _e, power = f"{value:.2e}".partition("e")
    if abs(value) >= 1e6 and math.isclose(float(f"{digits}e{power}"), value, rel_tol=1e-14):
        return f"{format_number(float(digits))}e{int(power)}"
    return format_number(value, 14, grouped_from=grouped_from)


def _round_values(low: float, high: float, most: int, least_step: float) -> list[float]:
    rough = max((high - low) / most, least_step, 1e-307)
    decade = 10.0 ** math.floor(math.log10(rough))
    step = next(decade * digit for digit in (1, 2, 5, 10) if decade * digit >= rough)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _epoch_values(low: float, high: float, most: int) -> list[float]:
    if high - low < 1:
        return _round_values(10**low - 1, 10**high - 1, most, 1) if low < high else []
    return [0.0, *(10.0**power for power in _round_values(low, high, most - 1, 1))]


def _log_values(low: float, high: float, most: int) -> list[float]:
    high = min(high, math.log10(_LARGEST))
    if high - low < 1:
        apart: list[float] = []  # even steps crowd together towards the top
        for value in _round_values(10**low, 10**high, most, 0):
            if not apart or math.log10(value / apart[-1]) >= 0.75 * (high - low) / most:
                apart.append(value)
        return apart
    if 3 * (high - low) <= most + 1 or high - low < 2:
        decades = range(math.floor(low), math.ceil(high))
        return [digit * 10.0**power for power in decades for digit in (1, 2, 5)]
    return [10.0**power for power in _round_values(low, high, most, 1)]
