"""The parts of a date that can be categories."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, listed, say
from explorer.notation import Operator
from explorer.tables.table import fold

_DAY = 86_400
_FARTHEST = 1e7  # days; far past the year 9999


def seconds_of(days: Floats) -> Ints:
    """Whole seconds, which undo the rounding in a fraction of a day. A gap gives 0."""
    return np.round(np.where(np.abs(days) < _FARTHEST, days, 0.0) * _DAY).astype(np.int64)


def spelled_dates(days: Floats) -> list[str]:
    """ISO dates, with a time where they have one. A gap is empty."""
    moments = np.datetime_as_string(np.round(days * _DAY).astype("datetime64[s]"))
    return [m.replace("NaT", "").replace("T", " ").removesuffix(" 00:00:00") for m in moments]


@dataclass(frozen=True)
class DatePart:
    name: str
    title: Message
    labels: Mapping[int, Message]
    of_seconds: Callable[[Ints], Ints]
    operator: Operator

    def of(self, days: Floats) -> Floats:
        """This part of each date, or NaN for a gap."""
        return np.where(np.abs(days) < _FARTHEST, self.of_seconds(seconds_of(days)), np.nan)

    def find(self, text: str) -> int | None:
        """The value that a user means by 3, Mar or March."""
        wanted = fold(text)
        for value, label in self.labels.items():
            if wanted == str(value) or wanted[:3] in (fold(label.english), fold(str(label))):
                return value
        return None


def _numbered(*labels: Message) -> dict[int, Message]:
    return dict(enumerate(labels, start=1))


_SECONDS = f"np.round({{0}} * {_DAY})"
# A spreadsheet's patterns take its own date. Its weeks start on Sunday, and it may hold 08:00 as a
# shade less.
MONTH = DatePart(
    "month",
    say("Month"),
    _numbered(
        *(say("Jan"), say("Feb"), say("Mar"), say("Apr"), say("May"), say("Jun")),
        *(say("Jul"), say("Aug"), say("Sep"), say("Oct"), say("Nov"), say("Dec")),
    ),
    lambda seconds: seconds.astype("M8[s]").astype("M8[M]").astype(np.int64) % 12 + 1,
    Operator(
        "month({0})",
        r"\operatorname{{month}}({0})",
        "MONTH({0})",
        f'({_SECONDS}.astype("M8[s]").astype("M8[M]").astype(np.int64) % 12 + 1)',
    ),
)
WEEKDAY = DatePart(
    "weekday",
    say("Weekday"),
    _numbered(say("Mon"), say("Tue"), say("Wed"), say("Thu"), say("Fri"), say("Sat"), say("Sun")),
    lambda seconds: (seconds // _DAY + 3) % 7 + 1,  # 1970-01-01 was a Thursday
    Operator(
        "weekday({0})",
        r"\operatorname{{weekday}}({0})",
        "WEEKDAY({0}-1)",
        f"(({_SECONDS} // {_DAY} + 3) % 7 + 1)",
    ),
)
HOUR = DatePart(
    "hour",
    say("Hour"),
    {hour: listed(f"{hour:02}h") for hour in range(24)},
    lambda seconds: seconds // 3600 % 24,
    Operator(
        "hour({0})",
        r"\operatorname{{hour}}({0})",
        "HOUR({0}+1/864000)",
        f"({_SECONDS} // 3600 % 24)",
    ),
)
DATE_PARTS = {each.name: each for each in (MONTH, WEEKDAY, HOUR)}
