"""The categories of a text column."""

import re
import unicodedata
from itertools import repeat

import numpy as np

from explorer.arrays import Floats
from explorer.tables import limits
from explorer.tables.table import fold
from explorer.tables.values.forms import is_missing, shapes_of

OTHER_LEVELS = "…"
STEP_ROWS = 1 << 20
NA = "NA"

_NA_KEY = "\0"  # a level of its own, until the others show whether it is a code
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u2060]")


class Levels:
    def __init__(self, exact: bool) -> None:
        self.exact = exact
        self.spellings: list[str] = []  # of each level, in order of appearance
        self.overflowed = False
        self.merged: tuple[str, str] | None = None  # two spellings that became one level
        self._level_of: dict[str, int] = {}

    @property
    def has_na(self) -> bool:
        return _NA_KEY in self._level_of

    @property
    def others(self) -> list[str]:
        """The spellings of all but NA."""
        return [self.spellings[level] for key, level in self._level_of.items() if key != _NA_KEY]

    @property
    def na(self) -> str:
        return self.spellings[self._level_of[_NA_KEY]]

    def of(self, texts: list[str]) -> Floats:
        values = np.empty(len(texts))
        for at, text in enumerate(texts):
            if self.overflowed:
                values[at:] = self._known(texts[at:])
                break
            values[at] = self._level(text)
        return values

    def _level(self, text: str) -> float:
        if text in (NA, "na"):
            return self._add(_NA_KEY, text)
        if is_missing(text):
            return np.nan
        if not text.isprintable():
            text = _INVISIBLE.sub("", text)
        written = unicodedata.normalize("NFC", text)
        key = written if self.exact else fold(text)
        if key not in self._level_of and len(self.spellings) - self.has_na >= limits.MAX_LEVELS:
            self.overflowed = True
            return self._add(OTHER_LEVELS, OTHER_LEVELS)
        spelling = written if self.exact else " ".join(written.split())
        level = self._add(key, spelling)
        if self.spellings[level] != spelling:
            self.merged = self.merged or (self.spellings[level], spelling)
        return level

    def _add(self, key: str, spelling: str) -> int:
        level = self._level_of.setdefault(key, len(self.spellings))
        if level == len(self.spellings):
            self.spellings.append(spelling)
        return level

    def _known(self, texts: list[str]) -> Floats:
        """Past the limit the column is of no use as a feature, so speed comes first."""
        other, level_of = self._level_of[OTHER_LEVELS], self._level_of.get
        keys = texts if self.exact else "\0".join(texts).casefold().split("\0")
        values = np.fromiter(map(level_of, keys, repeat(other)), np.float64, len(texts))
        shapes = shapes_of(texts)
        if gaps := set(filter(is_missing, set(shapes))):
            values[[shape in gaps for shape in shapes]] = np.nan
        return values

    def sort(self, values: Floats, *, na_is_code: bool) -> tuple[str, ...]:
        """Renumber the values to follow the sorted levels."""
        keyed = (
            (fold(self.spellings[level]) if self.exact or key == _NA_KEY else key, key, level)
            for key, level in self._level_of.items()
            if na_is_code or key != _NA_KEY
        )
        order = [level for _, _, level in sorted(keyed)]
        rank = np.full(len(self.spellings) + 1, np.nan)
        rank[order] = np.arange(len(order))
        for start in range(0, len(values) if self.spellings else 0, STEP_ROWS):
            part = values[start : start + STEP_ROWS]
            part[:] = rank[np.nan_to_num(part, nan=-1).astype(np.intp)]
        return tuple(self.spellings[level] for level in order)
