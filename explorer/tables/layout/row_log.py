"""What became of the rows that were not plain data, and the notes that say so."""

from collections.abc import Iterator

from explorer.messages import Message, say
from explorer.tables.layout.header import as_data, header_on
from explorer.tables.note import Lines, leave_out, noted, offer


class RowLog:
    def __init__(self, width: int) -> None:
        self.width = width
        self.remarks: list[int] = []
        self.misfits: list[int] = []
        self.annotated_lines: list[int] = []
        self.totals: dict[int, list[str]] = {}  # their cells, by line
        self.short, self.broken, self.annotated = Lines(), Lines(), Lines()
        self.next_table: int | None = None
        self.undecodable_line: int | None = None

    def skipped(self, last_line: int) -> tuple[tuple[int, int], ...]:
        stretches: list[tuple[int, int]] = []
        for line in sorted(line for line in self.remarks + self.misfits if line <= last_line):
            follows = bool(stretches) and stretches[-1][1] == line - 1
            stretches.append((stretches.pop()[0] if follows else line, line))
        return tuple(stretches)

    def notes(self) -> Iterator[Message]:
        if (lines := Lines.of(self.remarks)).count:
            message = lines.say_count(
                "Skipped {count} line of text that is not data: line {lines}.",
                "Skipped {count} lines of text that are not data: lines {lines}.",
            )
            yield noted(message, as_data(self.remarks), None, lines.listed)
        if (lines := Lines.of(self.totals)).count:
            message = lines.say_count(
                "Left out {count} row of totals or averages: line {lines}.",
                "Left out {count} rows of totals or averages: lines {lines}.",
            )
            yield noted(message, offer(say("Keep as data"), keep_totals=True), None, lines.listed)
        if (lines := Lines.of(self.misfits)).count:
            message = lines.say_count(
                "Left out {count} row that does not have {width} cells: line {lines}. "
                "Check the separator, and put quotes around values that contain it.",
                "Left out {count} rows that do not have {width} cells: lines {lines}. "
                "Check the separator, and put quotes around values that contain it.",
                width=self.width,
            )
            yield noted(message, as_data(self.misfits), None, lines.listed)
        if self.annotated.count:
            message = self.annotated.say_count(
                "Ignored a remark at the end of {count} row: {texts} on line {lines}.",
                "Ignored remarks at the end of {count} rows: {texts} on lines {lines}.",
            )
            yield noted(message, leave_out(self.annotated_lines), None, self.annotated.listed)
        if self.short.count:
            message = self.short.say_count(
                "{count} row is short, so its last cells are missing: line {lines}.",
                "{count} rows are short, so their last cells are missing: lines {lines}.",
            )
            yield noted(message, None, None, self.short.listed)
        if self.broken.count:
            message = self.broken.say_count(
                "Ignored a quote that does not close in {count} row: line {lines}.",
                "Ignored a quote that does not close in {count} rows: lines {lines}.",
            )
            yield noted(message, None, None, self.broken.listed)
        if self.next_table is not None:
            message = say(
                "Another table starts on line {line}; only the first was read. "
                "To read that one, choose its header row.",
                line=str(self.next_table),
            )
            yield noted(message, header_on(self.next_table), None, [self.next_table])
        if self.undecodable_line is not None:
            message = say(
                "Line {line} has characters that could not be read. Try another encoding.",
                line=str(self.undecodable_line),
            )
            yield noted(message, None, None, [self.undecodable_line])
