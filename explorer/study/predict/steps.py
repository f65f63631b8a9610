"""How a series of dates goes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Meta

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms.calendar import WEEKDAY, seconds_of
from explorer.tables.options import Kind

MAX_STEPS = 10_000
_DAY, _LAST_DAY = 86_400, 2_932_896  # 9999-12-31
_LATEST = 1_000  # dates, from which the step is learned
_DRIFT = 4  # days, by which a month's first working day moves


@dataclass(frozen=True)
class Steps:
    last: float  # days since 1970-01-01
    size: Annotated[int, Meta(ge=1, le=10**12)]  # seconds, or months where there is a `day`
    # The day of the month; a shorter month gives its last.
    day: Annotated[int, Meta(ge=1, le=31)] | None = None
    skipped: tuple[int, ...] = ()  # weekdays that the series never has

    @staticmethod
    def of(dates: Floats) -> "Steps | None":
        seconds = np.unique(seconds_of(dates))[-_LATEST:]
        if len(seconds) < 2:
            return None
        last, days = float(seconds[-1] / _DAY), (seconds // _DAY).astype("M8[D]")
        months = days.astype("M8[M]")
        from_start, to_end = (days - months).astype(int), (months + 1 - days).astype(int)
        if np.diff(months).all() and min(np.ptp(from_start), np.ptp(to_end)) <= _DRIFT:
            day = 31 if np.ptp(to_end) < np.ptp(from_start) else _usual(from_start) + 1
            return Steps(last, _usual(np.diff(months).astype(int)), day)
        size, seen = _usual(np.diff(seconds)), WEEKDAY.of(seconds / _DAY)
        regular = size <= _DAY and np.ptp(seconds) >= 11 * _DAY
        skipped = tuple(day for day in WEEKDAY.labels if regular and day not in seen)
        return Steps(last, size, None, skipped)

    @property
    def season(self) -> int:
        """The steps in a year of months or weeks; else a round number."""
        if self.day:
            return max(12 // self.size, 4)
        return {7 * _DAY: 52, 3_600: 24}.get(self.size, 30)

    def next(self, count: int | None) -> Floats:
        count = self.season if count is None else count
        if not 1 <= count <= MAX_STEPS:
            raise UserError(say("A forecast takes 1 to {limit} steps.", limit=MAX_STEPS))
        if self.day:
            month = np.datetime64(int(self.last // 1), "D").astype("M8[M]")
            months = month + self.size * np.arange(1, count + 1)
            days = np.minimum(months.astype("M8[D]") + self.day, (months + 1).astype("M8[D]")) - 1
            dates = days.astype(float) + self.last % 1
        else:
            spare = 7 * -(-_DAY // self.size) if self.skipped else 0
            dates = self.last + np.arange(1, 7 * count + spare + 1) * (self.size / _DAY)
            dates = dates[~np.isin(WEEKDAY.of(dates), self.skipped)][:count]
        if dates.max(initial=0) > _LAST_DAY:
            raise UserError(say("So many steps would pass the year 9999."))
        return np.asarray(dates)


def _usual(values: Floats) -> int:
    """The commonest value, or the middle one if none repeats."""
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax() if counts.max() > 1 else (len(distinct) - 1) // 2])


_KNOWN: WeakKeyDictionary[Dataset, Steps | None] = WeakKeyDictionary()  # each frame asks


def steps_of(dataset: Dataset, needed: Sequence[str]) -> Steps | None:
    """The steps of the dates that were used, where the model needs only a date."""
    if len(needed) != 1 or (column := dataset.table.column(needed[0])).kind is not Kind.DATE:
        return None
    if dataset not in _KNOWN:
        _KNOWN[dataset] = Steps.of(column.values[~dataset.left_out & ~np.isnan(column.values)])
    return _KNOWN[dataset]
