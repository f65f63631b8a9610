"""A trained model + a file, read on the scale of its training → a prediction for each row."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import Message, UserError, joined, say, say_count
from explorer.messages.message import LISTED_ITEMS
from explorer.model.rows import blocks
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.notes import about_medians, lines_of
from explorer.study.data.terms.calendar import DATE_PARTS, spelled_dates
from explorer.study.data.terms.categories import GAP, as_text
from explorer.study.data.terms.design import Design
from explorer.study.predict.cases import (
    Field,
    about_unseen_levels,
    fields,
    file_fields,
    predict_cases,
    why_no_interval,
    why_unsupported,
    with_formulas,
)
from explorer.study.predict.reading import ColumnScale
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import NO_HEADER, ColumnSpec, Kind, Percent, ReadOptions, Way
from explorer.tables.source import Source
from explorer.tables.table import Column, Table, find_name

LARGEST_FRACTION = 1.5  # a share may pass 100%, but hardly a column of them

# New rows may come from another country, so their own cells come before these.
_LOCAL_WAYS = (Way.POINT, Way.COMMA, Way.DMY, Way.MDY)
_POINTS_NOTE = "Percentages in “{name}” were read as points"


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    model: TrainedModel
    values: Floats  # a row of the table each; NaN where none can be made. Of classes, a probability
    notes: tuple[Message, ...]
    bounds: Floats | None = None  # of the 95% intervals, where asked for: low ones, then high ones

    def levels(self, which: slice = slice(None)) -> list[str | None]:
        """What each row is called, for a model of classes."""
        names, threshold = self.model.design.class_names, self.model.threshold
        return [
            None if math.isnan(h) else names[h >= threshold] for h in self.values[which].tolist()
        ]


def predict_file(
    model: TrainedModel,
    source: Source,
    options: ReadOptions,
    progress: Progress = unwatched,
    intervals: bool = False,
) -> Predictions:
    from explorer.tables.reader import preview_table, read_table

    # The model knows each column's type and spelling better than a few new rows can show them.
    usual = names_among(model, ())
    preview = preview_table(source, _for_new_rows(options, model, usual))
    called = names_among(model, preview.names)
    unnamed = preview.layout.header_row == NO_HEADER and options.header_row is None
    unfound = find_name(preview.names, called[model.columns[0]]) is None
    if unnamed and unfound and preview.row_count > 1:
        # Names such as 2023, or a table of text alone, pass for data until the model says not.
        options = replace(options, header_row=int(preview.lines[0]))
        preview = preview_table(source, _for_new_rows(options, model, usual))
        called = names_among(model, preview.names)
    kinds = {_match(preview, called[field.name]).name: field.kind for field in file_fields(model)}
    lasting = ((called.get(n, n), way) for n, way in model.reading.ways if way not in _LOCAL_WAYS)
    ways = *lasting, *options.ways
    options = replace(_for_new_rows(options, model, called), kinds=options.kinds | kinds, ways=ways)
    table = read_table(source, options, stage(progress, 0, 0.9))
    needed = tuple(replace(_match(table, there), name=name) for name, there in called.items())
    made = predict_table(model, replace(table, columns=needed), stage(progress, 0.9, 1), intervals)
    pairs = tuple(f"{there} → {name}" for name, there in called.items() if there != name)
    renamed = [say("Renamed as in training: {names}.", names=pairs)] if pairs else []
    return replace(made, table=table, notes=(*renamed, *made.notes))


def predict_next(
    model: TrainedModel, count: int, options: ReadOptions, intervals: bool = False
) -> Predictions:
    """The dates that follow the training rows, as a file in the dialect of `options` would be."""
    if model.steps is None:
        raise UserError(
            say(
                "Only a model that needs one date and nothing else can go on by itself, and only "
                "if this release trained it. This one needs: {names}.",
                names=model.columns,
            )
        )
    from explorer.tables.reader import read_table

    name, dates = model.columns[0], model.steps.next(count)
    lines = '"{}"'.format(name.replace('"', '""')), *spelled_dates(dates)
    marks = options.separator or ",", 1, options.decimal
    plain = ReadOptions("utf-8", *marks, kinds={"1": Kind.DATE}, every_row=True)
    table = read_table(Source.of_text(name, "\n".join(lines) + "\n"), plain)
    column = replace(table.columns[0], name=name, values=dates, notes=())
    return predict_table(model, replace(table, columns=(column,), notes=()), intervals=intervals)


def predict_table(
    model: TrainedModel, table: Table, progress: Progress = unwatched, intervals: bool = False
) -> Predictions:
    design, notes = model.design, [*filter(None, [model.doubt]), *table.notes]
    values: dict[str, Floats] = {}
    outside = np.zeros(table.row_count, dtype=bool)
    columns = with_formulas(model, {name: _match(table, name) for name in model.columns})
    for field in file_fields(model):
        notes += [*columns[field.name].notes, *_about_scale(model, field, columns[field.name])]
    for field in fields(model):
        progress(0.0)
        column, exactly = columns[field.name], model.reading.exact_text
        exactly &= field.name not in model.formulas
        values[field.name], unseen = design.encode(field.name, column, exactly)
        notes += _about_column(table, design, replace(column, name=field.name), unseen)
        if not field.levels:
            outside |= (column.values < field.low) | (column.values > field.high)
    made = np.empty((3 if intervals else 1, table.row_count))
    broken = np.empty((table.row_count, len(model.ties)), dtype=bool)
    for which in blocks(table.row_count, progress):
        block = {name: column[which] for name, column in values.items()}
        made[:, which], broken[which] = predict_cases(model, block, intervals)
    notes += _about_rows(model, table, np.isnan(made[0]), broken, outside)
    if design.transform:
        notes.append(about_medians(model.target, design.transform))
    if intervals and not model.uncertainty:
        notes.append(why_no_interval(model))
    return Predictions(table, model, made[0], tuple(notes), made[1:] if intervals else None)


def _match(table: Table, name: str) -> Column:
    index = find_name(table.names, name)
    if index is None:
        raise UserError(
            say(
                "The model needs the column “{name}”, and {file} has only: {names}.",
                name=name,
                file=table.source.name,
                names=table.names,
            )
        )
    return table.columns[index]


def _about_column(table: Table, design: Design, column: Column, unseen: Flags) -> Iterator[Message]:
    name, fill = column.name, design.fills.get(column.name)
    if unseen.any():
        yield about_unseen_levels(name, _unseen(design, column, unseen), fill)
    if fill and column.missing and isinstance(fill.gap, float):
        yield say_count(
            "{count} gap in “{name}” takes the training median.",
            "{count} gaps in “{name}” take the training median.",
            column.missing,
            name=name,
        )
    transform = design.domains.get(name)
    if transform and len(rows := np.flatnonzero(transform.refuses(column.values))):
        yield lines_of(table, rows).say_count(
            "{count} row has no prediction for its “{name}”, as {need}: line {lines}.",
            "{count} rows have no prediction for their “{name}”, as {need}: lines {lines}.",
            name=name,
            need=transform.need,
        )


def _unseen(design: Design, column: Column, unseen: Flags) -> tuple[object, ...]:
    if column.name not in design.levels:
        return tuple(
            DATE_PARTS[part].labels[int(value)]
            for part, values, flags in design.unseen_seasons(column.name, column.values)
            for value in np.unique(values[flags])
        )
    text = as_text(column)
    codes = np.unique(np.nan_to_num(text.values[unseen], nan=-1)).astype(int)
    return tuple((*text.levels, GAP)[code] for code in codes[: LISTED_ITEMS + 1])


def _about_rows(
    model: TrainedModel, table: Table, failed: Flags, broken: Flags, outside: Flags
) -> Iterator[Message]:
    unsupported = np.asarray(broken.any(axis=1))
    if len(rows := np.flatnonzero(unsupported)):
        told = lines_of(table, rows).say_count(
            "{count} row has no prediction, as no training rows are like it: line {lines}.",
            "{count} rows have no prediction, as no training rows are like them: lines {lines}.",
        )
        yield joined(told, why_unsupported(model, np.asarray(broken.any(axis=0))))
    if len(rows := np.flatnonzero(failed & ~unsupported)):
        yield lines_of(table, rows).say_count(
            "{count} row has no prediction, for a missing or unknown value: line {lines}.",
            "{count} rows have no prediction, for missing or unknown values: lines {lines}.",
        )
    if len(rows := np.flatnonzero(outside & ~failed)):
        yield lines_of(table, rows).say_count(
            "{count} row lies outside the training range: line {lines}.",
            "{count} rows lie outside the training range: lines {lines}.",
        )


def names_among(model: TrainedModel, names: Sequence[str]) -> dict[str, str]:
    """What a file with these columns calls each of the model's. It may still lack some."""

    def lacking(naming: Sequence[str]) -> int:
        return sum(find_name(names, name) is None for name in naming)

    likeliest = min(model.reading.namings(model.columns), key=lacking)
    return dict(zip(model.columns, likeliest, strict=True))


def _for_new_rows(
    options: ReadOptions, model: TrainedModel, called: Mapping[str, str]
) -> ReadOptions:
    """The options under which a file is read on the model's own scale."""
    reading, usual = model.reading, {}
    for field in file_fields(model):
        scale = reading.columns.get(field.name, ColumnScale())
        scale = replace(scale, percent=scale.percent or _likely_percent(field, model))
        spec = ColumnSpec(field.kind, na_is_code="NA" in field.levels, **vars(scale))
        usual[called[field.name]] = spec
    return replace(
        options,
        missing=options.missing + reading.missing,
        zero=options.zero + tuple(mark for mark in reading.zero if mark not in options.missing),
        exact_text=options.exact_text or reading.exact_text,
        every_row=True,
        usual_decimal=reading.decimal,
        usual_date_order=reading.date_order,
        usual_columns=usual,
    )


def _likely_percent(field: Field, model: TrainedModel) -> Percent:
    """The scale of a % sign, where training had bare numbers or the model file has only a note."""
    noted = any(note.startswith(_POINTS_NOTE.format(name=field.name)) for note in model.notes)
    return "points" if noted or max(-field.low, field.high) > LARGEST_FRACTION else "fraction"


def _about_scale(model: TrainedModel, field: Field, column: Column) -> Iterator[Message]:
    """A warning where bare numbers, which cannot show their scale, seem to be on another."""
    name, scale = field.name, model.reading.columns.get(field.name, ColumnScale())
    if field.levels or column.kind is not Kind.NUMBER:
        return
    size, trained = max(-column.low, column.high), max(-field.low, field.high)
    unsigned = column.spec.percent is None
    if unsigned and scale.percent == "points" and 0 < size <= LARGEST_FRACTION < trained:
        yield say(
            "“{name}” has no % signs and looks like fractions, but the model takes 12% as 12.",
            name=name,
        )
    elif unsigned and scale.percent == "fraction" and trained <= LARGEST_FRACTION < size:
        yield say(
            "“{name}” has no % signs and looks like points, but the model takes 12% as 0.12.",
            name=name,
        )
    elif scale.clock and "" in column.spec.factors:
        yield say("The model takes bare numbers in “{name}” as seconds.", name=name)
