"""A trained model + new values → predictions, and what to know about them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import Message, UserError, format_number, parse_number, say, say_count
from explorer.model.compress import BLOCK_ROWS
from explorer.model.descent import Outcome
from explorer.model.inference import Uncertainty
from explorer.model.scaling import Scaling
from explorer.progress import Progress, stage, unwatched
from explorer.study.notes import lines_of
from explorer.study.terms import expand, levels_of, own_codes
from explorer.study.trained import TrainedModel
from explorer.tables.options import NO_HEADER, Kind, ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Column, Table, find_name, fold

_DAY_ZERO = date(1970, 1, 1)
_KINDS = {"number": Kind.NUMBER, "date": Kind.DATE, "category": Kind.TEXT}


def format_day(days: float) -> str:
    try:
        return (_DAY_ZERO + timedelta(days=math.floor(days))).isoformat()
    except (OverflowError, ValueError):
        return format_number(days)


@dataclass(frozen=True)
class Field:
    """One column that a model needs. A category's value is its place in `levels`."""

    name: str
    kind: Kind
    levels: tuple[str, ...]
    low: float
    high: float

    def text(self, value: float) -> str:
        return format_day(value) if self.kind is Kind.DATE else format_number(value)

    @property
    def span(self) -> str:
        return f"{self.text(self.low)} – {self.text(self.high)}"

    @property
    def example(self) -> str:
        """A value to start from, in the middle of the range."""
        middle = self.low / 2 + self.high / 2
        rounded = float(f"{middle:.4g}")
        if self.kind is Kind.DATE:
            return format_day(middle)
        return format_number(rounded if self.low <= rounded <= self.high else middle, 15)

    def parse(self, text: str) -> float:
        if self.kind is Kind.DATE:
            try:
                return float((date.fromisoformat(text.strip()) - _DAY_ZERO).days)
            except ValueError as error:
                wanted = say("“{name}” needs a date such as 2024-12-31.", name=self.name)
                raise UserError(wanted) from error
        value = parse_number(text)
        if value is None:
            raise UserError(say("“{name}” needs a number, with no thousands mark.", name=self.name))
        return value


def fields(model: TrainedModel) -> list[Field]:
    found: dict[str, Field] = {}
    for term, low, high in zip(model.terms, model.ranges.low, model.ranges.high, strict=True):
        if term.column not in found:
            levels = levels_of(model.terms, term.column) if term.level is not None else ()
            high = len(levels) - 1 if levels else high
            found[term.column] = Field(term.column, _KINDS[term.kind], levels, low, high)
    return list(found.values())


@dataclass(frozen=True)
class Case:
    values: Mapping[str, float]
    prediction: float
    margin: float | None  # half the width of the 95% prediction interval
    warnings: tuple[Message, ...]


def predict_case(model: TrainedModel, values: Mapping[str, float]) -> Case:
    X = _design(model, {name: np.array([value]) for name, value in values.items()})
    prediction = float(_predict(model, X)[0])
    if not math.isfinite(prediction):
        raise UserError(say("These values are too large to predict from."))
    warnings = [
        say(
            "“{name}” is outside the training range, {span}: this is an extrapolation.",
            name=field.name,
            span=field.span,
        )
        for field in fields(model)
        if not field.low <= values[field.name] <= field.high
    ]
    margin = None
    # The interval is the optimum's, so it is not drawn around a θ that has yet to get there.
    if (kept := model.interval) and model.training.outcome is Outcome.CONVERGED:
        means, whitening = np.array(kept.means), np.array(kept.whitening)
        count = model.training.rows_used
        sure = Uncertainty(count, kept.freedom, kept.residual_deviation, means, whitening)
        with np.errstate(over="ignore", invalid="ignore"):
            margin = float(sure.margin(X)[0])
    return Case(values, prediction, margin, tuple(warnings))


def interval_sentence(model: TrainedModel, case: Case) -> Message:
    if case.margin is not None:
        low, high = case.prediction - case.margin, case.prediction + case.margin
        return say("95% prediction interval: {low} to {high}.", low=low, high=high)
    if model.interval:
        return say("An interval needs a θ that has converged.")
    return say("There is no interval: the model has too many terms, or too few rows for them.")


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
    table = read_table(source, replace(options, kinds=kinds), stage(progress, 0, 0.9))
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
        made = _predict(model, _design(model, block))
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


def _design(model: TrainedModel, values: dict[str, Floats]) -> Floats:
    with np.errstate(over="ignore"):
        return expand(model.terms, values, own_codes(model.terms))


def _predict(model: TrainedModel, X: Floats) -> Floats:
    kept = model.scaling
    scaling = Scaling(kept.method, np.array(kept.offset), np.array(kept.scale))
    with np.errstate(over="ignore", invalid="ignore"):
        return scaling.predict(X, np.array(model.theta))
