"""How the training file was read, so that new rows are read on the same scale."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter

from explorer.study.data.changes import as_read
from explorer.tables.options import (
    Clock,
    DateOrder,
    DecimalMark,
    Numbered,
    Percent,
    Way,
)
from explorer.tables.table import Table, find_column, fold


@dataclass(frozen=True)
class ColumnScale:
    """The fields of a column's spec that outlast its file."""

    mark: DecimalMark = "."
    order: DateOrder | None = None
    unit: str = ""
    percent: Percent | None = None
    dash_is_zero: bool = False
    factors: dict[str, float] = field(default_factory=dict)
    clock: Clock | None = None
    limits: bool = False
    numbered: Numbered | None = None
    local_time: bool = False  # a model saved without it was trained in UTC
    codes: tuple[float, ...] = ()


@dataclass(frozen=True)
class TrainingFormat:
    """How the training file was read. A few new rows may be too few to show it again."""

    decimal: DecimalMark
    date_order: DateOrder | None
    missing: tuple[str, ...]
    columns: dict[str, ColumnScale] = field(default_factory=dict)  # those that are not plain
    zero: tuple[str, ...] = ()
    exact_text: bool = False
    ways: tuple[tuple[str, Way], ...] = ()
    renamed: dict[str, str] = field(default_factory=dict)  # the file's name, by the one given

    def namings(self, columns: Sequence[str]) -> list[tuple[str, ...]]:
        """What a file may call these columns, likeliest first. The two are never mixed."""
        own, in_file = (*columns,), tuple(self.renamed.get(name, name) for name in columns)
        if own == in_file:
            return [own]
        # A name that passed from one column to another would find the wrong one in that file.
        passed = {*map(fold, own)} & {*map(fold, self.renamed.values())}
        return [in_file, own] if passed else [own, in_file]


def reading_of(table: Table, features: Sequence[str]) -> TrainingFormat:
    columns, options = [table.column(name) for name in features], table.options
    scale_of, plain = attrgetter(*(key.name for key in fields(ColumnScale))), ColumnScale()
    scales = {column.name: ColumnScale(*scale_of(column.spec)) for column in columns}
    in_file = [name for name in table.spec.names if name]
    chosen = [(table.columns[find_column(in_file, key)].name, way) for key, way in options.ways]
    names = dict(zip(table.names, as_read(table).names, strict=False))
    # Names that no feature has or had cannot mislead.
    used = {*map(fold, features)}
    renamed = {
        name: old for name, old in names.items() if name != old and {fold(name), fold(old)} & used
    }
    return TrainingFormat(
        decimal="," if any(column.decimal == "," for column in columns) else ".",
        date_order=table.layout.date_order,
        missing=options.missing,
        columns={name: scale for name, scale in scales.items() if scale != plain},
        zero=table.spec.zero,
        exact_text=options.exact_text,
        ways=tuple((name, way) for name, way in chosen if name in features),
        renamed=renamed,
    )
