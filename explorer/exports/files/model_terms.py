"""Each kind of term to its record in a model file, and back."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from explorer.messages import parse_number
from explorer.study.data.selection import MAX_DEGREE
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import GAP, OTHER
from explorer.study.data.terms.kinds import (
    Code,
    Date,
    Level,
    Numeric,
    Power,
    Product,
    Season,
    Term,
    Transformed,
)
from explorer.study.data.terms.transforms import TRANSFORMS

_POWERS = range(1, MAX_DEGREE + 1)


class SavedTerm(Struct):
    name: str
    kind: Literal["number", "date", "category", "code", "calendar", "product"]
    column: str | None = None
    power: int | None = None
    level: str | int | None = None
    baseline: str | int | None = None
    transform: str | None = None
    origin: float | None = None
    part: str | None = None
    also: tuple[int, ...] = ()
    factors: tuple["SavedTerm", ...] = ()


def record_of(term: Term) -> SavedTerm:
    name = term.name
    match term:
        case Numeric(column):
            return SavedTerm(name, "date" if isinstance(term, Date) else "number", column, 1)
        case Transformed(base, transform):
            return replace(record_of(base), name=name, transform=transform)
        case Power(Numeric() | Transformed() as base, exponent, origin):
            return replace(record_of(base), name=name, power=exponent, origin=origin or None)
        case Level(column, level, baseline):
            coded = isinstance(term, Code)
            return SavedTerm(name, "code" if coded else "category", column, None, level, baseline)
        case Season(column, part, value, baseline, also):
            record = SavedTerm(name, "calendar", column, None, value, baseline, also=also)
            return replace(record, part=part)
        case Product():
            return SavedTerm(name, "product", factors=tuple(map(record_of, term.parts)))
    raise NotImplementedError(f"the model file has no record for {term!r}")


def term_of(record: SavedTerm) -> Term | None:
    """The term that a record describes, or None if it describes none."""
    match record:
        case SavedTerm(
            kind="category", column=str(column), level=str(level), baseline=str(baseline)
        ):
            return Level(column, level, baseline) if record.power is None else None
        case SavedTerm(kind="code", column=str(column), level=str(level), baseline=str(baseline)):
            spelled = level in (GAP, OTHER) or (parse_number(level) is not None and level.isascii())
            return Code(column, level, baseline) if spelled and "," not in level else None
        case SavedTerm(kind="calendar", column=str(column), level=int(value), baseline=int(first)):
            part = DATE_PARTS.get(record.part or "")
            if part and {value, first, *record.also} <= part.labels.keys():
                return Season(column, part.name, value, first, record.also)
        case SavedTerm(kind="number" | "date", column=str(column), power=int(power), level=None):
            number = Date(column) if record.kind == "date" else Numeric(column)
            base = Transformed(number, record.transform) if record.transform else number
            if power in _POWERS and record.transform in (None, *TRANSFORMS):
                return base if power == 1 else Power(base, power, record.origin or 0.0)
        case SavedTerm(kind="product", factors=(first_factor, second_factor)):
            left, right = term_of(first_factor), term_of(second_factor)
            return Product(left, right) if left and right else None
    return None
