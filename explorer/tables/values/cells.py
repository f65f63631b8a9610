"""What a cell looks like.

A cell's shape is its text with every digit turned into 9. A column of a million cells has a
handful of shapes, so each is studied once and its cells are then read together.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.arrays import Ints
from explorer.tables.values.dates import DateForm, date_form_of
from explorer.tables.values.numerals import Numeral, is_accounting_zero, numeral_of

LONGEST_VALUE = 400  # 1e308 written out in full still fits


class Sign(Enum):
    """What a cell is when it is neither a number nor a date."""

    BLANK = auto()
    MISSING = auto()
    NO_NUMBER = auto()  # missing among numbers, but a category among words, as "None" is
    DASH = auto()
    ZERO = auto()  # the accountant's "$ -"
    INFINITE = auto()
    WORD = auto()


Form = Numeral | DateForm | Sign

# One character for one, so that a position in the shape is a position in the cell.
_TO_SHAPE = str.maketrans(
    dict.fromkeys("0123456789０１２３４５６７８９", "9")
    | dict.fromkeys("−–—‐‑‒－", "-")
    | dict.fromkeys("\xa0\u202f\u2009", " ")
    | {"．": ".", "，": ",", "％": "%"}
)
_MISSING = re.compile(
    r"NA|na|(?i:n/a|n\.a\.?|[-+]?nan|null|<na>|\\N|\?+|\*\*+|###+|\.\.+|…|err:\d+"
    r"|#(?:n/[ad]|nv|div/9!|[a-zà-ú]+[!?]|¡[a-z/9]+!))|NaT"
)
_NO_NUMBER = re.compile(r"none|nil|missing|unknown|na|n/?d|n\.d\.?|s/d|[.*:]|--+", re.IGNORECASE)
_INFINITE = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)


def form_of(cell: str) -> Form:
    cell = cell.strip()
    return _form_of_shape(cell.translate(_TO_SHAPE)) if len(cell) <= LONGEST_VALUE else Sign.WORD


def is_value(cell: str) -> bool:
    form = form_of(cell)
    return form is Sign.ZERO or not isinstance(form, Sign)


def is_word(cell: str) -> bool:
    return form_of(cell) is Sign.WORD


@lru_cache(maxsize=20_000)
def _form_of_shape(shape: str) -> Form:
    if not shape:
        return Sign.BLANK
    if _MISSING.fullmatch(shape):
        return Sign.MISSING
    if "9" in shape:
        # Long runs of blanks would make the patterns backtrack for seconds.
        padded = len(shape) - len("".join(shape.split())) > 12
        return Sign.WORD if padded else date_form_of(shape) or numeral_of(shape) or Sign.WORD
    if shape == "-":
        return Sign.DASH
    if is_accounting_zero(shape):
        return Sign.ZERO
    if _NO_NUMBER.fullmatch(shape):
        return Sign.NO_NUMBER
    return Sign.INFINITE if _INFINITE.fullmatch(shape) else Sign.WORD


class Cells:
    """A stretch of one column, as its distinct texts and each row's place among them."""

    def __init__(self, raw: NDArray[Any], missing: Collection[str]) -> None:
        self.codes, distinct = pd.factorize(raw)
        self.texts: list[str] = [text.strip() for text in distinct.tolist()]
        if missing:
            self.texts = ["" if text.casefold() in missing else text for text in self.texts]
        self.counts: Ints = np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def _places_by_shape(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, shape in enumerate("\0".join(self.texts).translate(_TO_SHAPE).split("\0")):
            places[shape].append(place)
        return places if self.texts else {}

    def by_form(self) -> Iterator[tuple[Form, list[int], list[str]]]:
        """Each shape's form, with the places and the texts that have it."""
        for shape, places in self._places_by_shape.items():
            form = _form_of_shape(shape) if len(shape) <= LONGEST_VALUE else Sign.WORD
            yield form, places, [self.texts[place] for place in places]


def is_missing(text: str) -> bool:
    """Whether a trimmed cell is missing even among words."""
    return not text or _MISSING.fullmatch(text.replace("0", "9")) is not None
