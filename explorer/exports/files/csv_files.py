"""CSV for spreadsheets, in the separator and decimal mark of the file that the user opened."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, repeat
from pathlib import Path
from typing import TextIO

import msgspec
import numpy as np

from explorer.arrays import Floats
from explorer.exports.files.atomic import keep_input, replacing
from explorer.messages import Message, language, say
from explorer.messages.language import ENGLISH
from explorer.progress import Progress, stage
from explorer.study.data.changes import about_changed_rows
from explorer.study.data.terms.calendar import spelled_dates
from explorer.study.predict.file_prediction import Predictions
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import Moment
from explorer.tables.options import ALIGNED_SPACES, Kind
from explorer.tables.table import Column, Table

Chunks = Iterable[Sequence[Sequence[str]] | str]  # rows of cells, or lines that are ready
_SIGNED_AMOUNT = re.compile(r"[+-]\s*([A-Z]{0,2}[$€£])?[\d.,\s]*([eE][+-]?\d+)?%?")
_CHUNK_EPOCHS, _CHUNK_CELLS = 2_000, 20_000
# Programs get these as they are, and people get them in their language.
_TITLES = {
    title.template: title
    for title in (
        *(say("term"), say("theta_scaled"), say("coefficient"), say("exact_coefficient")),
        *(say("offset"), say("scale"), say("epoch"), say("outcome"), say("intercept")),
        *(say("cost"), say("holdout_cost"), say("converged"), say("unfinished"), say("stopped")),
        *(say("note"), say("separated")),
    )
}


@dataclass(frozen=True)
class Dialect:
    """How a CSV file spells its cells and headers."""

    separator: str = ","
    decimal: str = "."
    marked: bool = True  # whether a file that is not ASCII gets a byte-order mark, as Excel needs
    translated: bool = False

    @staticmethod
    def of(table: Table, for_people: bool = False) -> "Dialect":
        """Choose the dialect. People open a .csv in a spreadsheet, which splits at , or ; only."""
        layout = table.layout
        separator = layout.separator or ALIGNED_SPACES
        if separator == ALIGNED_SPACES or (for_people and separator not in ",;"):
            separator = ";" if layout.decimal == "," else ","
        # Whoever saved accents as plain UTF-8 has tools that read it.
        words = chain(table.names, *(column.levels for column in table.columns))
        marked = for_people or layout.encoding != "utf-8" or all(map(str.isascii, words))
        return Dialect(separator, layout.decimal, marked, for_people and language() != ENGLISH)

    def word(self, key: str) -> str:
        return str(_TITLES.get(key, key)) if self.translated else key

    def worded(self, message: Message) -> str:
        return str(message) if self.translated else message.english

    def number(self, value: float | None) -> str:
        finite = value is not None and math.isfinite(value)
        return repr(value).replace(".", self.decimal) if finite else ""

    def write(self, stream: TextIO, chunks: Chunks) -> None:
        stream.writelines(map(self._lines, chunks))

    def _lines(self, rows: Sequence[Sequence[str]] | str) -> str:
        # One write a chunk: a stream of tiny ones starves the window's thread of the interpreter.
        if isinstance(rows, str):
            return rows
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator="\n").writerows(rows)
        return text.getvalue()

    def with_numbers(self, lines: str, values: Floats) -> str:
        """Append a value to each line, spelled as by `number`, but far faster."""
        marks = bytes.maketrans(b",.", f" {self.decimal}".encode())
        cells = msgspec.json.encode(values.tolist())[1:-1].translate(marks).split()
        sizes = np.abs(values)
        # JSON has the digits of `repr`, but its own rules for exponents and for what is not finite.
        for row in np.flatnonzero(~((sizes >= 1e-4) & (sizes < 1e15))).tolist():
            cells[row] = self.number(float(values[row])).encode()
        pattern = lines.encode().replace(b"%", b"%%")  # bytes are searched far faster than text
        return (pattern.replace(b"\n", f"{self.separator}%b\n".encode()) % (*cells,)).decode()

    def save(self, path: Path, chunks: Chunks) -> None:
        with replacing(path) as file:
            unmarked = self.marked and file.readable()  # a pipe cannot take back its start
            for text in map(self._lines, chunks):
                if unmarked and not text.isascii():
                    file.seek(0)
                    before, unmarked = file.read(), False
                    file.seek(0)
                    file.writelines([codecs.BOM_UTF8, before])
                file.write(text.encode(errors="replace"))


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    start = cell.strip()
    risky = start.startswith(("=", "+", "-", "@")) and not _SIGNED_AMOUNT.fullmatch(start)
    return f"'{cell}" if risky else cell


def with_changes_named(chunks: Chunks, table: Table, dialect: Dialect) -> Chunks:
    """Add a column whose first cell names the rows that were changed by hand, if any were."""
    notes = [*map(dialect.worded, about_changed_rows(table))]
    cells = chain([dialect.word("note"), " ".join(notes)], repeat(""))
    for chunk in chunks:
        yield [[*row, next(cells)] for row in chunk] if notes else chunk


def theta_rows(model: TrainedModel, dialect: Dialect) -> Chunks:
    names = [dialect.word("intercept"), *(as_text(term.name) for term in model.terms)]
    columns = {
        "theta_scaled": model.theta,
        "coefficient": (model.intercept, *model.coefficients),
        "exact_coefficient": (model.optimum.intercept, *model.optimum.coefficients),
        "offset": (math.nan, *model.scaling.offset),
        "scale": (math.nan, *model.scaling.scale),
    }
    ending = [str(model.training.epochs), dialect.word(model.training.outcome.value)]
    yield [[*map(dialect.word, ["term", *columns, "epoch", "outcome"])]]
    yield [
        [name, *map(dialect.number, values), *ending]
        for name, *values in zip(names, *columns.values(), strict=True)
    ]


def cost_rows(moment: Moment, dialect: Dialect, progress: Progress) -> Chunks:
    curve, count = moment.run.history.every_cost(stage(progress, 0, 0.5)), moment.epoch + 1
    columns = {"cost": curve.costs}
    if curve.holdout_costs is not None:
        columns["holdout_cost"] = curve.holdout_costs
    yield [[*map(dialect.word, ["epoch", *columns])]]
    for first in range(0, count, _CHUNK_EPOCHS):
        progress(0.5 + 0.5 * first / count)
        end = min(count, first + _CHUNK_EPOCHS)
        cells = [map(dialect.number, costs[first:end].tolist()) for costs in columns.values()]
        yield list(zip(map(str, range(first, end)), *cells, strict=True))


def prediction_rows(predictions: Predictions, dialect: Dialect, progress: Progress) -> Chunks:
    """Yield the input's own cells, each row followed by its prediction."""
    from explorer.tables.reader import original_rows

    table, separator = predictions.table, dialect.separator
    # A column that read as numbers throughout holds no formula.
    wordy = [i for i, c in enumerate(table.columns) if c.kind is Kind.TEXT or c.missing]
    unquoted = separator in ",;\t|" and separator != dialect.decimal
    title = say("predicted {target}", target=predictions.model.target)
    titles, columns = [title], [predictions.values]
    if classes := (positive := predictions.model.design.positive) is not None:
        titles.insert(0, say("probability {level}", level=positive))  # the level comes last
    elif predictions.bounds is not None:
        titles[:0], columns[:0] = (say("95% from"), say("95% to")), predictions.bounds
    yield [[*map(as_text, table.names), *map(dialect.worded, titles)]]
    done = 0
    for written in original_rows(table, progress):
        which = slice(done, done := done + len(written.rows))
        added = [values[which] for values in columns]
        lines = written.text(separator) if unquoted and not classes else None
        if lines and not (wordy and _may_hold_a_formula(lines, separator)):
            yield reduce(dialect.with_numbers, added, lines)
            continue
        rows = written.cells()
        for row, values in zip(rows, np.transpose(added).tolist(), strict=True):
            for index in wordy:
                row[index] = as_text(row[index])
            row += map(dialect.number, values)
        for row, level in zip(rows, predictions.levels(which) if classes else (), strict=False):
            row.append(as_text(level or ""))
        yield rows


def _may_hold_a_formula(lines: str, separator: str) -> bool:
    """Tell whether a cell starts as a formula does, and is no signed number."""
    digits = r"[\d.]" if separator == "," else r"[\d.,]"
    signed = rf"(?<=[+-]){digits}*(?:[eE][+-]?\d+)?[{separator}\n]"
    return re.search(rf"[=@+-](?<![^{separator}\s].)(?!{signed})", lines) is not None


def save_predictions(
    predictions: Predictions, path: Path, progress: Progress, translated: bool = False
) -> None:
    dialect = Dialect.of(predictions.table, translated)
    if not translated and predictions.table.layout.encoding == "utf-8":
        dialect = replace(dialect, marked=False)  # a program gets its own lines back
    dialect.save(path, prediction_rows(predictions, dialect, progress))


def save_costs(moment: Moment, path: Path, progress: Progress) -> None:
    table = moment.run.dataset.table
    dialect = Dialect.of(table, for_people=True)
    dialect.save(path, with_changes_named(cost_rows(moment, dialect, progress), table, dialect))


def save_table(table: Table, path: Path, progress: Progress) -> None:
    keep_input(path, table.source.path)
    dialect, step = Dialect.of(table, for_people=True), max(1, _CHUNK_CELLS // len(table.columns))
    rows = np.arange(table.row_count) if table.masked is None else np.flatnonzero(~table.masked)

    def chunks() -> Iterator[Sequence[Sequence[str]]]:
        yield [[as_text(name) for name in table.names]]
        for first in range(0, len(rows), step):
            progress(first / len(rows))
            some = rows[first : first + step]
            yield [*zip(*(_cells(c, c.values[some], dialect) for c in table.columns), strict=True)]

    dialect.save(path, chunks())


def _cells(column: Column, values: Floats, dialect: Dialect) -> list[str]:
    if column.kind is Kind.DATE:
        return spelled_dates(values)
    if column.levels:
        return ["" if np.isnan(code) else as_text(column.levels[int(code)]) for code in values]
    return [dialect.number(value).removesuffix(f"{dialect.decimal}0") for value in values.tolist()]
