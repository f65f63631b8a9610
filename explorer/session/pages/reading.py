"""A file beside the table that was read from it, where every guess can be taken another way."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.messages import Message, UserError, file_error, say
from explorer.progress import Progress
from explorer.session.core import edits
from explorer.session.core.jobs import Derived, Task
from explorer.session.core.view_state import DATA, FILE, Marks
from explorer.session.files.opening import reread
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.data import profile
from explorer.study.data.changes import as_read
from explorer.tables import overrides
from explorer.tables.note import Note
from explorer.tables.options import NO_HEADER, Kind, ReadOptions, Way
from explorer.tables.overrides import Role
from explorer.tables.source import Source
from explorer.tables.table import Column, Table

if TYPE_CHECKING:
    from explorer.tables.io.excerpt import Excerpt

_MOST_STRETCHES = 100  # of skipped lines that are shown in a large file
_EXCERPT: "Task[Excerpt]" = Task()


class Reading(ABC):
    """A file, the options that it is read under, and the table that they give."""

    whole = True  # else the table has only the first rows

    def __init__(self, session: Session, source: Source, excerpt: "Derived[Excerpt]") -> None:
        self.session, self.source, self._excerpt = session, source, excerpt

    @property
    @abstractmethod
    def options(self) -> ReadOptions: ...

    @property
    @abstractmethod
    def table(self) -> Table | None: ...

    @property
    @abstractmethod
    def marks(self) -> Marks: ...

    @abstractmethod
    def change(self, options: ReadOptions) -> None: ...

    @abstractmethod
    def mark(self, marks: Marks) -> None: ...

    @property
    def refusal(self) -> Message | None:
        return self._excerpt.refusal

    def excerpt(self) -> "Excerpt | None":
        """The file's own lines, or None while a worker finds them."""
        source, options, whole = self.source, self.options, self.whole
        lines = self._notable_lines()

        def work(progress: Progress) -> "Excerpt":
            from explorer.tables.io.excerpt import excerpt_of

            try:
                return excerpt_of(source, options, lines, progress, whole)
            except OSError as error:
                raise file_error(source.path or source.name, error) from error

        key = source, options.encoding, options.sheet, source.content is None and lines
        return self._excerpt.want(key, work)

    def role(self, line: int | None) -> Role | None:
        unread = not self.whole and self.table and line and line > self.table.lines[-1]
        return None if unread else role_of(self.table, line)

    def set(self, name: str, value: object) -> None:
        self.change(with_option(self.options, name, value))

    def forget_choices(self) -> None:
        self.change(ReadOptions(sheet=self.options.sheet))

    def pick_line(self, line: int | None) -> None:
        self.mark(replace(self.marks, line=line))

    def marked_row(self) -> int | None:
        """The table's row for the line that is picked."""
        table, line = self.table, self.marks.line
        if table is None or line is None:
            return None
        row = int(np.searchsorted(table.lines, line))
        return row if row < table.row_count and table.lines[row] == line else None

    def marked_column(self) -> Column | None:
        """The column in which the picked line has one of the cells that a note showed."""
        marks = self.marks
        if self.table is None or marks.line not in marks.flagged:
            return None
        return next((each for each in self.table.columns if each.name == marks.column), None)

    def can_take(self, note: Note) -> bool:
        return bool(note.offer and note.offer.reading)

    def take(self, note: Note) -> None:
        if note.offer:
            sheet = note.offer.reading.get("sheet", self.options.sheet)
            self.change(note.offer.applied(with_option(self.options, "sheet", sheet)))

    def reveal(self, note: Note) -> None:
        """Flag a note's cells, and go to the next of them each time."""
        marks = self.marks
        again = (marks.column, marks.flagged) == (note.column, note.lines)
        at = note.lines.index(marks.line) + 1 if again and marks.line in note.lines else 0
        self.mark(Marks(note.lines[at % len(note.lines)], note.column, note.lines))

    def _notable_lines(self) -> tuple[int, ...]:
        if (table := self.table) is None or not self.whole:
            return ()
        rows = table.spec.rows
        notes = (*table.notes, *(note for column in table.columns for note in column.notes))
        noted = (line for note in notes if isinstance(note, Note) for line in note.lines)
        skipped = (first for first, _ in rows.skipped[:_MOST_STRETCHES])
        return (rows.first_line, rows.last_line, *rows.suspect, *skipped, *noted)


class OpenReading(Reading):
    """The reading of the open table. A change reads the file again, and can be undone."""

    def __init__(self, session: Session, study: OpenStudy) -> None:
        super().__init__(session, study.document.table.source, study.derived(_EXCERPT))
        self._study = study

    @property
    def options(self) -> ReadOptions:
        return self.table.options

    @property
    def table(self) -> Table:
        return as_read(self._study.document.table)

    @property
    def marks(self) -> Marks:
        return self._study.view.marks

    def change(self, options: ReadOptions) -> None:
        if options != self.options:
            reread(self.session, self.table, options)

    def mark(self, marks: Marks) -> None:
        self._study.look(marks=marks)

    def can_take(self, note: Note) -> bool:
        if not (note.offer and note.offer.selection):
            return note.offer is not None
        now = self._study.document.selection
        try:
            return note.offer.applied(now) != now  # else it has been taken
        except UserError:
            return True  # taking it tells why not

    def take(self, note: Note) -> None:
        if note.offer and note.offer.selection:
            try:
                self._study.edit(edits.select, note.offer.applied(self._study.document.selection))
            except UserError as error:
                self.session.fail(error)
        elif note.offer and note.offer.applied(self.options) == self.options:  # “Read it afresh”
            reread(self.session, self.table, self.options)
        else:
            super().take(note)

    def reveal(self, note: Note) -> None:
        super().reveal(note)
        self._study.look(workspace=DATA, data_page=FILE, enlarged=None)


def reading_on_show(session: Session) -> OpenReading:
    study = session.current
    return study.cached(OpenReading, session, study, also=study.document.table.source)


class TrialReading(Reading):
    """The reading of a file that is not open: one that was refused, or rows to predict."""

    def __init__(self, session: Session, source: Source, options: ReadOptions) -> None:
        super().__init__(session, source, Derived(session.jobs, None))
        self.whole = source.content is not None
        self._table: Derived[Table] = Derived(session.jobs, None)
        self._marks = Marks()
        self.change(options)

    @property
    def options(self) -> ReadOptions:
        return self._options

    @property
    def table(self) -> Table | None:
        return self._table.value

    @property
    def marks(self) -> Marks:
        return self._marks

    @property
    def refusal(self) -> Message | None:
        return self._table.refusal

    def change(self, options: ReadOptions) -> None:
        source, whole, self._options = self.source, self.whole, options

        def work(progress: Progress) -> Table:
            from explorer.tables.reader import preview_table, read_table

            if whole:
                return read_table(source, options, progress)
            return preview_table(source, options)

        self._table.want(options, work)
        self.session.touch()

    def mark(self, marks: Marks) -> None:
        self._marks = marks
        self.session.touch()

    def close(self) -> None:
        self._excerpt.forget()
        self._table.forget()


_RENAMING = {"encoding", "separator", "sheet"}
_WAYS = (
    ((".", profile.DECIMALS["."], Way.POINT), (",", profile.DECIMALS[","], Way.COMMA)),
    (("dmy", profile.DATE_ORDERS["dmy"], Way.DMY), ("mdy", profile.DATE_ORDERS["mdy"], Way.MDY)),
    (("points", say("12% is 12"), Way.POINTS), ("fraction", say("12% is 0.12"), Way.FRACTION)),
)


@dataclass(frozen=True)
class Reread:
    label: Message
    options: ReadOptions | None  # None where it does not apply
    chosen: bool | None = None  # whether it holds now, where it is one of several


def with_option(options: ReadOptions, name: str, value: Any) -> ReadOptions:
    """Set an option, and drop any choice by a column's name or a line that it may change."""
    if getattr(options, name) == value:
        return options
    if name in _RENAMING:
        options = replace(options, kinds={}, ways=())
    if name == "sheet":
        options = replace(options, header_row=None, last_row=None, keep_lines=())
    return replace(options, **{name: value})


def line_rereads(table: Table | None, options: ReadOptions, line: int | None) -> list[Reread]:
    """Three ways to take a line: as the header, the end, or a row. One that holds is undone."""
    header = Reread(say("Make it the header"), None)
    end = Reread(say("End the table here"), None)
    row = Reread(say("Restore the row"), None)
    if line is None:
        return [header, end, row]
    if line == (table.layout.header_row if table else options.header_row):
        header = Reread(say("Not a header"), overrides.moved_header(options, NO_HEADER))
    else:
        header = replace(header, options=overrides.moved_header(options, line))
    if line == options.last_row:
        end = Reread(say("Read past here"), replace(options, last_row=None))
    elif not table or line >= table.lines[0]:
        end = replace(end, options=replace(options, last_row=line))
    if table and line in options.keep_lines:
        row = Reread(say("Skip it again"), overrides.restoring(table, line, on=False))
    elif table and overrides.can_restore(table, line):
        row = replace(row, options=overrides.restoring(table, line))
    return [header, end, row]


def column_rereads(table: Table, name: str) -> list[list[Reread]]:
    """The ways to read a column, in groups: its type, then what that type leaves open."""
    column = table.column(name)
    spec = table.spec.columns[column.position]
    kinds = [
        Reread(profile.KINDS[kind], overrides.with_kind(table, name, kind), kind is column.kind)
        for kind in (Kind.NUMBER, Kind.DATE, Kind.TEXT)
    ]
    settled = (spec.mark if column.kind is Kind.NUMBER else None, spec.order, spec.percent)
    ways = [
        [
            Reread(label, overrides.with_way(table, name, way), value == now)
            for value, label, way in group
        ]
        for now, group in zip(settled, _WAYS, strict=True)
        if now
    ]
    return [kinds, *ways]


def role_of(table: Table | None, line: int | None) -> Role | None:
    """What a line was taken for. None if it is empty, continues a cell, or was not read."""
    if table is None or line is None:
        return None
    role, rows = overrides.role_of(table, line), table.spec.rows
    at = bisect_right(rows.skipped, line, key=lambda stretch: stretch[0])
    listed = at > 0 and line <= rows.skipped[at - 1][1]
    within = rows.first_line <= line <= rows.last_line and not listed
    return None if role is Role.SKIPPED and within else role
