"""What a cell looks like.

A cell's shape is its text with every digit turned into 9. A column of a million cells has a
handful of shapes, so each is studied once and its cells are then read together.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from explorer.tables.values.dates import DateForm, date_form_of
from explorer.tables.values.numerals import (
    Numeral,
    is_accounting_zero,
    notated_numeral_of,
    numeral_of,
)
from explorer.tables.values.sexagesimals import Sexagesimal, sexagesimal_of

LONGEST_VALUE = 400  # 1e308 written out in full still fits


class Sign(Enum):
    """What a cell is when it is neither a number nor a date."""

    BLANK = auto()
    MISSING = auto()
    NO_NUMBER = auto()  # missing among numbers, but a category among words, as "None" is
    DASH = auto()
    ZERO = auto()  # the accountant's "$ -"
    NIL = auto()  # a mark that the user or the file's legend defines as 0
    INFINITE = auto()
    WORD = auto()


CellForm = Numeral | DateForm | Sexagesimal | Sign

# One character for one, so that a position in the shape is a position in the cell.
_TO_SHAPE = str.maketrans(
    dict.fromkeys("0123456789０１２３４５６７８９", "9")
    | dict.fromkeys("−–—‐‑‒－", "-")
    | dict.fromkeys("\xa0\u202f\u2009", " ")
    | {"．": ".", "，": ",", "％": "%"}
)
MISSING = re.compile(
    r"NA|na|(?i:n/a|n\.a\.?|[-+]?nan|null|<na>|\\N|\?+|\*\*+|###+|\.\.+|…|err:\d+"
    r"|#(?:n/[ad]|nv|div/9!|[a-zà-ú]+[!?]|¡[a-z/9]+!))|NaT"
)
NO_NUMBER = re.compile(r"none|nil|missing|unknown|na|n/?d|n\.d\.?|s/d|[.*:]|--+", re.IGNORECASE)
_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_INFINITE = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)


def form_of(cell: str) -> CellForm:
    cell = cell.strip()
    return Sign.WORD if len(cell) > LONGEST_VALUE else _form_of_shape(cell.translate(_TO_SHAPE))


def is_value(cell: str) -> bool:
    form = form_of(cell)
    return form is Sign.ZERO or not isinstance(form, Sign)


def is_word(cell: str) -> bool:
    return form_of(cell) is Sign.WORD


@lru_cache(maxsize=20_000)
def _form_of_shape(shape: str) -> CellForm:
    if not shape:
        return Sign.BLANK
    if MISSING.fullmatch(shape):
        return Sign.MISSING
    if "9" in shape:
        # Long runs of blanks would make the patterns backtrack for seconds.
        if len(shape) - len("".join(shape.split())) > 12:
            return Sign.WORD
        form = date_form_of(shape) or numeral_of(shape) or sexagesimal_of(shape)
        return form or notated_numeral_of(shape) or Sign.WORD
    if shape == "-":
        return Sign.DASH
    if is_accounting_zero(shape):
        return Sign.ZERO
    if NO_NUMBER.fullmatch(shape):
        return Sign.NO_NUMBER
    return Sign.INFINITE if _INFINITE.fullmatch(shape) else Sign.WORD


def shapes_of(texts: Iterable[str]) -> list[str]:
    """The shapes of many cells at once, for ASCII digits only. No cell holds a NUL."""
    return "\0".join(texts).encode(errors="replace").translate(_NINES).decode().split("\0")


def is_missing(text: str) -> bool:
    """Whether a trimmed cell is missing even among words."""
    return not text or MISSING.fullmatch(text.replace("0", "9")) is not None
