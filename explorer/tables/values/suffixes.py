"""What the letters after a column's numbers mean. Only the column as a whole can tell."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from explorer.tables.options import ColumnSpec, Way
from explorer.tables.values.evidence import Evidence
from explorer.tables.values.notations import FLAG, MAGNITUDES

SECONDS = (
    dict.fromkeys(("s", "sec", "second", "segundo"), 1.0)
    | dict.fromkeys(("m", "min", "minute", "minuto"), 60.0)
    | dict.fromkeys(("h", "hr", "hrs", "hour", "hora"), 3600.0)
)

_AXES = ({"N": 1.0, "S": -1.0}, {"E": 1.0, "W": -1.0}, {"O": 1.0, "W": -1.0})
_LATIN_AXIS = {"E": 1.0, "L": 1.0, "O": -1.0}  # leste and oeste
_COMPASS = {
    word: word[0].upper()
    for word in ("north", "south", "east", "west", "norte", "Sul", "sul", "leste", "oeste")
}
_ALSO_UNITS = {"m", "MM", "mi", "b", "B", "G", "t", "T"}  # metres, miles, tonnes or a label
_COORDINATE = re.compile(
    r"(?:.*[\W_])?(?:(?:lat|lon|long|lng)(?![a-z])|latit|longit|coord|breite|länge)", re.IGNORECASE
)


@dataclass(frozen=True)
class Suffixes:
    unit: str = ""
    factors: dict[str, float] = field(default_factory=dict)
    flags: tuple[str, ...] = ()  # dropped, as footnotes are

    def explain(self, suffix: str) -> bool:
        return suffix in ("", self.unit) or suffix in self.factors or suffix in self.flags


def find_suffixes(
    evidence: Evidence, name: str, ways: Collection[Way], usual: ColumnSpec | None
) -> Suffixes:
    seen = [suffix for suffix, count in evidence.units.items() if suffix and count]
    if not seen:
        return Suffixes(usual.unit if usual else "")
    if usual and usual.unit:  # new rows, of a model that counts in that unit
        base = MAGNITUDES.get(usual.unit) if usual.unit not in _ALSO_UNITS else None
        others = [suffix for suffix in seen if suffix in MAGNITUDES and suffix != usual.unit]
        return Suffixes(usual.unit, {s: MAGNITUDES[s] / base for s in others} if base else {})
    if Way.SUFFIX_IGNORED in ways:
        return Suffixes(max(seen, key=evidence.units.__getitem__))
    bare = evidence.units[""]
    sure = Way.SUFFIX_APPLIED in ways or bool(usual and usual.factors)
    # One suffix all down the column is a unit, unless it touches the digits.
    uniform = len(seen) == 1 and not bare and not evidence.notated[seen[0]]
    factors = _hemispheres(seen, evidence, sure or bool(_COORDINATE.match(name)))
    if not factors and (sure or usual or not uniform):
        factors = _magnitudes(seen, evidence, sure)
    if factors:
        return Suffixes("", factors)
    flags = [suffix for suffix in seen if FLAG.fullmatch(suffix)]
    # 12b among house numbers is no flag, nor is 12p in a column of pence.
    spaced = all(not evidence.notated[flag] for flag in flags)
    if flags and (spaced or evidence.mark) and bare >= sum(evidence.units[flag] for flag in flags):
        return Suffixes(flags=tuple(sorted(flags)))
    return Suffixes(usual_unit(evidence))


def usual_unit(evidence: Evidence) -> str:
    """Letters such as the B of 2B are never a unit. A degree sign is."""
    units = evidence.units
    written = (unit for unit in units if unit in ("", "°") or units[unit] > evidence.notated[unit])
    return max(written, key=lambda unit: (units[unit], not unit), default="")


def could_scale(unit: str) -> bool:
    """Whether a unit that was dropped might have been a magnitude or a hemisphere."""
    return unit in ("S", "W") or (unit in MAGNITUDES and unit not in _ALSO_UNITS)


def _hemispheres(seen: list[str], evidence: Evidence, sure: bool) -> dict[str, float]:
    letters = {suffix: _COMPASS.get(suffix, suffix.lstrip("°º")) for suffix in seen}
    if {*seen} in ({"n", "s"}, {"e", "w"}):
        letters = {suffix: suffix.upper() for suffix in seen}
    found = {*letters.values()} - {""}
    # A lone N or W is newtons or watts, unless a degree sign or the name says otherwise.
    plain = any(suffix[0] in "°º" or suffix in _COMPASS for suffix in seen)
    touching = evidence.mark and not evidence.units[""] and evidence.notated["S"]
    if not found or not (sure or plain or touching or len(found) > 1):
        return {}
    signs = next((axis for axis in (_LATIN_AXIS, *_AXES) if found <= axis.keys()), None)
    return {suffix: signs.get(letters[suffix], 1.0) for suffix in sorted(seen)} if signs else {}


def _magnitudes(seen: list[str], evidence: Evidence, sure: bool) -> dict[str, float]:
    known = {suffix: MAGNITUDES[suffix] for suffix in sorted(seen) if suffix in MAGNITUDES}
    money = any(symbol not in "%" for symbol in evidence.symbols)
    billions = "B" in known and bool(evidence.mark)  # 1.5B is no label
    plain = bool(known.keys() - _ALSO_UNITS)
    count = sum(evidence.units[suffix] for suffix in known)
    # 1M, 3M and 6M beside 1Y are terms, and M beside F is a sex.
    rivals = evidence.words + sum(evidence.units[s] for s in seen if s not in known)
    return (
        known
        if sure or ((money or billions or plain) and rivals <= max(count, evidence.units[""]) / 4)
        else {}
    )
