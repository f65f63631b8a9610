"""A trained model + a file → a prediction for each row."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import Message, UserError, say, say_count
from explorer.model.compress import BLOCK_ROWS
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.notes import lines_of
from explorer.study.predict.prediction import Field, design_matrix, fields, predict
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import NO_HEADER, ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Column, Table, find_name, fold


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    target: str
    values: Floats  # a row of the table each; NaN where none can be made
    notes: tuple[Message, ...]


def predict_file(
    model: TrainedModel, source: Source, options: ReadOptions, progress: Progress = unwatched
) -> Predictions:
    from explorer.tables.reader import preview_table, read_table

    # The model knows each column's type and spelling better than a few new rows can show them.
    options = replace(
        options,
        missing=options.missing + model.reading.missing,
        every_row=True,
        usual_decimal=model.reading.decimal,
        usual_date_order=model.reading.date_order,
    )
    needed = fields(model)
    preview = preview_table(source, options)
    unnamed = preview.layout.header_row == NO_HEADER and options.header_row is None
    if unnamed and find_name(preview.names, needed[0].name) is None and preview.row_count > 1:
        # Names such as 2023, or a table of text alone, pass for data until the model says not.
        options = replace(options, header_row=int(preview.lines[0]))
        preview = preview_table(source, options)
    kinds = {_match(preview, field.name).name: field.kind for field in needed}
    table = read_table(
        source, replace(options, kinds=options.kinds | kinds), stage(progress, 0, 0.9)
    )
    return predict_table(model, table, stage(progress, 0.9, 1))


def predict_table(model: TrainedModel, table: Table, progress: Progress = unwatched) -> Predictions:
    notes = list(table.notes)
    values: dict[str, Floats] = {}
    outside = np.zeros(table.row_count, dtype=bool)
    for field in fields(model):
        progress(0.0)
        column = _match(table, field.name)
        notes += column.notes
        if field.levels:
            values[field.name], unseen = _recode(column, field)
            notes += unseen
        else:
            values[field.name] = column.values
            outside |= (column.values < field.low) | (column.values > field.high)
    predicted = np.empty(table.row_count)
    for first in range(0, table.row_count, BLOCK_ROWS):
        progress(first / table.row_count)
        block = {name: column[first : first + BLOCK_ROWS] for name, column in values.items()}
        made = predict(model, design_matrix(model, block))
        complete = np.isfinite([made, *block.values()]).all(axis=0)
        predicted[first : first + BLOCK_ROWS] = np.where(complete, made, np.nan)
    failed = np.isnan(predicted)
    notes += _about_rows(table, failed, outside & ~failed)
    return Predictions(table, model.target, predicted, tuple(notes))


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


def _recode(column: Column, field: Field) -> tuple[Floats, list[Message]]:
    """From the file's own codes to the model's, with NaN for a category that it never saw."""
    known = {fold(level): code for code, level in enumerate(field.levels)}
    codes = np.array([*(known.get(fold(level), np.nan) for level in column.levels), np.nan])
    values = codes[np.nan_to_num(column.values, nan=-1).astype(np.int64)]
    unseen = tuple(level for level in column.levels if fold(level) not in known)
    note = say(
        "“{name}” holds categories unseen in training: {levels}.", name=field.name, levels=unseen
    )
    return values, [note] if unseen else []


def _about_rows(table: Table, failed: Flags, outside: Flags) -> list[Message]:
    notes = []
    if len(rows := np.flatnonzero(failed)):
        notes.append(
            say_count(
                "{count} row has no prediction, for a missing or unknown value: line {lines}.",
                "{count} rows have no prediction, for missing or unknown values: lines {lines}.",
                len(rows),
                lines=lines_of(table, rows),
            )
        )
    if len(rows := np.flatnonzero(outside)):
        notes.append(
            say_count(
                "{count} row lies outside the training range: line {lines}.",
                "{count} rows lie outside the training range: lines {lines}.",
                len(rows),
                lines=lines_of(table, rows),
            )
        )
    return notes
