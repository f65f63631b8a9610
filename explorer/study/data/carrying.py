"""A model's shape, carried over to another table: the same file changed, or next month's."""

import zlib
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say, say_count
from explorer.study.data.changes import changes_of, new_columns, with_formula
from explorer.study.data.filters import find_level
from explorer.study.data.formulas.parser import lineage
from explorer.study.data.profile import KINDS
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import renamed, with_baseline
from explorer.study.data.split import fingerprints
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.design import Design
from explorer.tables.table import Column, Table, find_name, fold


def carried(selection: Selection, old: Table, new: Table) -> Selection:
    """The selection on a new table. Columns go by name, and excluded rows by their values."""
    found = {name: find_name(new.names, name) for name in old.names}
    names = {name: new.names[at] for name, at in found.items() if at is not None}
    used, formulas = lineage(new_columns(old), selection.columns), changes_of(old).formulas
    if lacking := tuple(name for name in used if name not in (*names, *formulas)):
        raise UserError(
            say_count(
                "{file} lacks a column of this model: {names}.",
                "{file} lacks columns of this model: {names}.",
                len(lacking),
                file=new.source.name,
                names=lacking,
            )
        )
    for name in (name for name in used if name in names):
        if old.column(name).kind is not new.column(names[name]).kind:
            raise UserError(
                say(
                    "“{name}” is read as {was} here, but as {now} in {file}. Open that file by "
                    "itself to see why.",
                    name=name,
                    was=KINDS[old.column(name).kind],
                    now=KINDS[new.column(names[name]).kind],
                    file=new.source.name,
                )
            )
    for name in (n for n in formulas if n in used and n not in changes_of(new).formulas):
        with_formula(new, name, formulas[name])  # which says why it does not fit
    lines = _same_rows(selection.exclude_lines, old, new, names) if selection.exclude_lines else ()
    return replace(renamed(selection, names), exclude_lines=lines)


def with_baselines_of(selection: Selection, old: Design, new: Design) -> Selection:
    """The selection with its old baselines, which a new category that sorts first would take."""
    levels = {fold(name): known for name, known in old.levels.items()}
    seasons = {(fold(name), part): known for (name, part), known in old.seasons.items()}
    for name, own in new.levels.items():
        if (was := find_level(own, levels.get(fold(name), own)[0])) not in (None, own[0]):
            selection = with_baseline(selection, name, was)
    for (name, part), known in new.seasons.items():
        if (value := seasons.get((fold(name), part), known)[0]) in known[1:]:
            selection = with_baseline(selection, name, DATE_PARTS[part].labels[value].english)
    return selection


def _same_rows(
    lines: tuple[int, ...], old: Table, new: Table, names: dict[str, str]
) -> tuple[int, ...]:
    """The new lines of these rows: the same line, or else the only row with the same values."""
    before = fingerprints(_comparable(old.column(name)) for name in names)
    after = fingerprints(_comparable(new.column(name)) for name in names.values())
    excluded = np.isin(old.lines, lines)
    places: dict[int, list[int]] = {}
    for row in np.flatnonzero(np.isin(after, before[excluded])):
        places.setdefault(int(after[row]), []).append(int(new.lines[row]))
    kept: list[int] = []
    for line, fingerprint in zip(old.lines[excluded].tolist(), before[excluded], strict=True):
        alike = places.get(int(fingerprint), [])
        kept += alike if len(alike) == 1 else [line] * (line in alike)
    return tuple(kept)


def _comparable(column: Column) -> Floats:
    """A column's values, with a category by its spelling, as its place differs between files."""
    if not column.levels:
        return column.values
    sums = [zlib.crc32(level.encode(errors="replace")) for level in column.levels]
    return np.array([*sums, -1], dtype=float)[np.nan_to_num(column.values, nan=-1).astype(np.int64)]
