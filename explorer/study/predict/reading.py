"""How the training file was read, so that new rows are read on the same scale."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from explorer.tables.options import (
    Clock,
    DateOrder,
    DecimalMark,
    Percent,
    Way,
)
from explorer.tables.table import Table, find_column


@dataclass(frozen=True)
class Scale:
    """The fields of a column's spec that outlast its file."""

    mark: DecimalMark = "."
    order: DateOrder | None = None
    unit: str = ""
    percent: Percent | None = None
    dash_is_zero: bool = False
    factors: dict[str, float] = field(default_factory=dict)
    clock: Clock | None = None
    limits: bool = False


@dataclass(frozen=True)
class Reading:
    """A few new rows may be too few to show any of this again."""

    decimal: DecimalMark
    date_order: DateOrder | None
    missing: tuple[str, ...]
    columns: dict[str, Scale] = field(default_factory=dict)  # those that are not plain
    zero: tuple[str, ...] = ()
    exact_text: bool = False
    ways: tuple[tuple[str, Way], ...] = ()


def reading_of(table: Table, features: Sequence[str]) -> Reading:
    columns, options = [table.column(name) for name in features], table.options
    scales = {
        column.name: Scale(**{key.name: getattr(column.spec, key.name) for key in fields(Scale)})
        for column in columns
    }
    in_file = [name for name in table.spec.names if name]
    chosen = [(table.columns[find_column(in_file, key)].name, way) for key, way in options.ways]
    return Reading(
        decimal="," if any(column.decimal == "," for column in columns) else ".",
        date_order=table.layout.date_order,
        missing=options.missing,
        columns={name: scale for name, scale in scales.items() if scale != Scale()},
        zero=table.spec.zero,
        exact_text=options.exact_text,
        ways=tuple((name, way) for name, way in chosen if name in features),
    )
