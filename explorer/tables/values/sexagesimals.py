"""Numbers written in sixtieths: durations, read as seconds, and angles, read as degrees."""

import re
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.tables.options import Clock
from explorer.tables.values.numerals import Characters, whole_numbers

_SECONDS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
_PART = r"(?:[.,](?P<part>9{1,9}))?"
_DAYS = r"(?:(?P<day>9{1,5}) ?(?:d|days?|dias?),? ?)?"
_HALF = r"(?: ?(?P<half>[ap])\.?m\.?)"
_DURATIONS = [
    re.compile(rf"(?P<sign>[-+])?{spelling}", re.IGNORECASE)
    for spelling in (
        rf"{_DAYS}(?P<hour>9{{1,6}}):(?P<minute>99):(?P<second>99){_PART}{_HALF}?",
        rf"(?P<hour>99?):(?P<minute>99)(?:{_HALF}| ?h)",
        r"(?P<minute>9{1,4}):(?P<second>99)(?:[.,](?P<part>9{1,9})| ?min)",
        r"(?P<first>9{1,4}):(?P<next>99)",
        r"(?P<hour>9{1,4})h(?P<minute>99)",
        rf"(?:PT)?{_DAYS}(?:(?P<hour>9{{1,6}}) ?h(?:rs?|ours?|oras?)?(?:,? | e )?)?"
        rf"(?:(?P<minute>9{{1,4}}) ?m(?:in(?:ut[eo])?s?)?(?:,? | e )?)?"
        rf"(?:(?P<second>99?){_PART} ?s(?:ec(?:ond)?s?|egundos?)?)?",
    )
]
_ANGLE = re.compile(
    rf"(?P<sign>[-+])?(?P<hour>9{{1,3}})[°º] ?(?P<minute>99?)"
    rf"(?:['′’] ?(?P<second>99?))?{_PART}(?:''|[\"″”'′’])? ?(?P<unit>[NSEWOL])?"
)


@dataclass(frozen=True, eq=False)
class Sexagesimal:
    """How to read every cell of one shape."""

    spans: dict[str, tuple[int, int]]  # where each part's digits are, largest part first
    negative: bool
    half: str  # "a" or "p" on a 12-hour clock
    angle: bool
    unit: str  # an angle's hemisphere, after a degree sign

    @property
    def needs_clock(self) -> bool:
        return "first" in self.spans

    def part(self, characters: Characters, name: str) -> Floats:
        return whole_numbers(characters[:, slice(*self.spans[name])])

    def values(self, characters: Characters, clock: Clock) -> Floats:
        """Seconds or degrees; NaN where a part is 60 or more."""
        small = 60 if clock == "h:mm" else 1
        weights = _SECONDS | {"first": 60 * small, "next": small}
        total, weight = np.zeros(len(characters)), 0
        for name, (start, end) in self.spans.items():
            part = self.part(characters, name)
            if name == "part":
                total += weight * part / 10 ** (end - start)
                continue
            if weight:
                part[part >= 60] = np.nan
            if name == "hour" and self.half:
                part = part % 12 + (12 if self.half == "p" else 0)
            weight = weights[name]
            total += weight * part
        return total / (3600 if self.angle else 1) * (-1 if self.negative else 1)


def sexagesimal_of(shape: str) -> Sexagesimal | None:
    angle = _ANGLE.fullmatch(shape)
    found = angle or next(filter(None, (each.fullmatch(shape) for each in _DURATIONS)), None)
    if found is None:
        return None
    parts = {part: text for part, text in found.groupdict().items() if text}
    spans = {part: found.span(part) for part, text in parts.items() if text[0] == "9"}
    if len(spans.keys() - {"part"}) < 2 and not shape.startswith("PT"):  # 3M, 2D and 23.5S are none
        return None
    return Sexagesimal(
        spans=spans,
        negative=parts.get("sign") == "-",
        half=parts.get("half", "").lower(),
        angle=bool(angle),
        unit="°" + parts.get("unit", "") if angle else "",
    )
