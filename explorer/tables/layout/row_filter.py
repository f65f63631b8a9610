"""Which rows below the header are data, and not gaps, comments, totals or another table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Flags
from explorer.messages import Message, say, say_count
from explorer.tables.io.blocks import Block
from explorer.tables.layout.first_rows import is_year
from explorer.tables.layout.header import Header
from explorer.tables.table import fold
from explorer.tables.values.cells import is_value, is_word

LABEL_COLUMNS = 4
FOOTER_ROWS = 30
KEPT_LINES = 9  # one more than a message lists

AVERAGE = re.compile(
    r"\W*(?:average|mean|avg|median|média|media|promedio|moyenne|mittelwert)\W*", re.IGNORECASE
)
TOTAL = re.compile(
    r"\W*(?P<sure>(?:grand|sub|overall)[- ]?)?"
    r"(?:totals?|totais|totales?|totaal|sum|soma|suma|summe|gesamt|insgesamt|合计|合計|итого)"
    rf"(?: (?:geral|general|général|all\b.*|of .*|for .*|\(.*|\d+))?\W*|{AVERAGE.pattern}",
    re.IGNORECASE,
)
_REMARK = re.compile(r"#|//|\*|```|©|.*:(?:\s|$)")
_RULE_OR_COUNT = re.compile(r"[-=_]{3,}|\(?\d+ rows?\b.*")


@dataclass
class Lines:
    """How many lines had something in common, and the first few of them."""

    count: int = 0
    first: list[int] = field(default_factory=list)

    def add(self, line: int) -> None:
        self.count += 1
        if len(self.first) < KEPT_LINES:
            self.first.append(int(line))

    @property
    def listed(self) -> tuple[int, ...]:
        return tuple(sorted(self.first))


def _is_blank(column: NDArray[Any]) -> Flags:
    return np.asarray(column == "" if column.dtype == object else np.isnan(column))


def _lacks_value(column: NDArray[Any]) -> Flags:
    if column.dtype == object:
        return np.array([not is_value(cell) for cell in column], bool)
    return _is_blank(column)


class RowFilter:
    """Judges the blocks of one file in order. Only unusual rows are looked at one by one."""

    def __init__(
        self, header: Header, *, aligned: bool, every_row: bool, totals_line: int | None
    ) -> None:
        self.every_row = every_row
        self.header, self.aligned, self.totals_line = header, aligned, totals_line
        self.width = len(header.titles)
        self.named = max((at + 1 for at, title in enumerate(header.titles) if title), default=0)
        self.titles = [fold(title) for title in header.titles if title]
        self.remarks, self.totals, self.misfits = Lines(), Lines(), Lines()
        self.short, self.broken = Lines(), Lines()
        self.next_table: int | None = None
        self.undecodable_line: int | None = None
        self._kept_a_total = False
        self._after_gap = False

    def keep(self, block: Block) -> Flags:
        keep = np.ones(len(block.lines), bool)
        self.undecodable_line = self.undecodable_line or block.undecodable_line
        end, misfits = len(keep), self._misfits(block)
        unmatched = []
        for row in sorted(self._without_values(block) | misfits | self._like_header(block)):
            cells = [cell.strip() for cell in block.cells(row)]
            after_gap = not keep[row - 1] if row else self._after_gap
            more_follows = row + 1 < len(keep) or not block.last
            if more_follows and self._is_header(cells, after_gap):
                self.next_table, end = int(block.lines[row]), row
                keep[row:] = False
                break
            if not any(cells):
                keep[row] = self.width == 1
            elif self._is_remark(cells):
                keep[row] = False
                self.remarks.add(block.lines[row])
            elif row in misfits:
                keep[row] = self.every_row
                unmatched.append(row)
                self.misfits.add(block.lines[row])
        if unmatched and self.every_row:
            block.blank(unmatched)
        if (years := self._header_of_years(block, keep)) is not None:
            self.next_table, end = int(block.lines[years]), years
            keep[years:] = False
        at_end = block.last or self.next_table is not None
        if at_end:
            self._drop_footer(block, keep[:end])
        if not self.every_row:
            self._drop_totals(block, keep, at_end)
        self._count_flaws(block, keep)
        self._after_gap = not keep[-1]
        return keep

    def _without_values(self, block: Block) -> set[int]:
        columns = [block.columns[at] for at in self.header.value_columns]
        if not columns:  # among words, only a row with its last cell blank can be a gap or remark
            blank = _is_blank(block.columns[max(self.named - 1, 0)])
            return set(np.flatnonzero(blank).tolist())
        first, *others = sorted(columns, key=lambda column: column.dtype == object)
        rows = np.flatnonzero(_lacks_value(first))
        for column in others:
            rows = rows[_lacks_value(column[rows])]
        return set(rows.tolist())

    def _misfits(self, block: Block) -> set[int]:
        """Rows whose cells cannot be matched to the columns."""
        return {
            row
            for row, (_, cells, _, _) in enumerate(block.records or ())
            if len(cells) != self.width and ("".join(cells[self.width :]).strip() or self.aligned)
        }

    def _like_header(self, block: Block) -> set[int]:
        """Rows that start as the header does: a header of years has values, as data do."""
        at = next((at for at, title in enumerate(self.header.titles) if title), None)
        if at is None or block.columns[at].dtype != object:
            return set()
        return set(np.flatnonzero(block.columns[at] == self.header.titles[at]).tolist())

    def _header_of_years(self, block: Block, keep: Flags) -> int | None:
        """The first row after a gap that has only years where the row before had none."""
        if keep.all() or len(self.header.value_columns) < 2:
            return None
        kept = np.flatnonzero(keep)
        for at in np.flatnonzero(np.diff(kept) > 1).tolist():
            before, after = (block.cells(kept[at + step]) for step in (0, 1))
            years = [cell for cell in after if is_value(cell)]
            if len(set(years)) > 1 and all(map(is_year, years)) and not any(map(is_year, before)):
                return int(kept[at + 1])
        return None

    def _is_header(self, cells: list[str], after_gap: bool) -> bool:
        filled = [fold(cell) for cell in cells if cell]
        if len(filled) < 2:
            return False
        if filled == self.titles:
            return any(map(is_word, filled)) or after_gap
        value_columns = self.header.value_columns
        if not value_columns or len(set(filled)) < len(filled) or _REMARK.match(filled[0]):
            return False
        if not all(map(is_word, filled)) or TOTAL.fullmatch(filled[0]):
            return False
        if after_gap:
            return any(cells[at] for at in value_columns if at < len(cells))
        return len(value_columns) > 2 and len(filled) == self.width == len(cells)

    def _is_remark(self, cells: list[str]) -> bool:
        first = next(cell for cell in cells if cell)
        if first.startswith(("# ", "```")) or _RULE_OR_COUNT.fullmatch(first):
            return True
        if self.width == 1 or not is_word(first):
            return False
        if len(cells) == 1 or (self.aligned and not any(map(is_value, cells))):
            return bool(self.header.value_columns) or _REMARK.match(first) is not None
        alone = sum(map(bool, cells)) == 1
        among_values = cells.index(first) == 0 and 0 in self.header.value_columns
        return _REMARK.match(first) is not None or (alone and among_values)

    def _drop_footer(self, block: Block, keep: Flags) -> None:
        """Leave out the last rows if they are labelled details, or are sparse and set apart."""
        if self.width == 1:
            for row in np.flatnonzero(keep)[::-1]:
                if "".join(block.cells(row)).strip():
                    return
                keep[row] = False
            return
        pending: list[int] = []
        for row in np.flatnonzero(keep)[:0:-1][:FOOTER_ROWS].tolist():
            cells = block.cells(row)
            filled = [cell.strip() for cell in cells if cell.strip()] or [""]
            first, set_apart = filled[0], not keep[row - 1]
            remark = _REMARK.match(first) and (len(cells) < self.named or set_apart)
            labelled = (first.endswith(":") or remark) and not TOTAL.fullmatch(first)
            sparse = len(filled) <= self.named / 2 and (" " in first or len(filled) > 1)
            if not is_word(first) or not (labelled or sparse):
                return
            pending.append(row)
            if labelled or set_apart:
                for footer in pending:
                    keep[footer] = False
                    self.remarks.add(block.lines[footer])
                pending.clear()

    def _drop_totals(self, block: Block, keep: Flags, at_end: bool) -> None:
        labelled = {row: (at, label) for row, at, label in self._total_labels(block) if keep[row]}
        trailing = set()
        for row in np.flatnonzero(keep)[:0:-1].tolist() if at_end and labelled else ():
            if row not in labelled:
                break
            trailing.add(row)
        # "Average" alone may be a grade, and a "Total" that recurs is a category like the others.
        if all(AVERAGE.fullmatch(labelled[row][1][0]) for row in trailing):
            trailing.clear()
        for row, (at, label) in sorted(labelled.items()):
            closing = row in trailing and not self._kept_a_total
            if closing or label["sure"] or at in self.header.value_columns:
                keep[row] = False
                self.totals.add(block.lines[row])
            elif not AVERAGE.fullmatch(label[0]):
                self._kept_a_total = True
        if self.totals_line is not None and (summed := block.lines == self.totals_line).any():
            keep[summed] = False
            self.totals.add(self.totals_line)

    def _total_labels(self, block: Block) -> Iterator[tuple[int, int, re.Match[str]]]:
        if self.width == 1 or not self.header.value_columns:
            return
        rows = np.arange(len(block.lines))  # those with nothing in the columns so far
        for at in range(min(self.width, LABEL_COLUMNS)):
            cells = block.columns[at][rows]
            if cells.dtype == object:
                for label in filter(None, map(TOTAL.fullmatch, set(cells.tolist()))):
                    yield from ((row, at, label) for row in rows[cells == label[0]].tolist())
            rows = rows[_is_blank(cells)]

    def _count_flaws(self, block: Block, keep: Flags) -> None:
        for record, kept in zip(block.records or (), keep.tolist(), strict=False):
            if kept and record.broken:
                self.broken.add(record.line)
            if kept and len(record.cells) < (self.named or self.width) and self.width > 1:
                self.short.add(record.line)

    def notes(self) -> Iterator[Message]:
        if self.remarks.count:
            yield say_count(
                "Skipped {count} line of text that is not data: line {lines}.",
                "Skipped {count} lines of text that are not data: lines {lines}.",
                self.remarks.count,
                lines=self.remarks.listed,
            )
        if self.totals.count:
            yield say_count(
                "Left out {count} row of totals or averages: line {lines}.",
                "Left out {count} rows of totals or averages: lines {lines}.",
                self.totals.count,
                lines=self.totals.listed,
            )
        if self.misfits.count:
            yield say_count(
                "Left out {count} row that does not have {width} cells: line {lines}. "
                "Check the separator, and put quotes around values that contain it.",
                "Left out {count} rows that do not have {width} cells: lines {lines}. "
                "Check the separator, and put quotes around values that contain it.",
                self.misfits.count,
                width=self.width,
                lines=self.misfits.listed,
            )
        if self.short.count:
            yield say_count(
                "{count} row is short, so its last cells are missing: line {lines}.",
                "{count} rows are short, so their last cells are missing: lines {lines}.",
                self.short.count,
                lines=self.short.listed,
            )
        if self.broken.count:
            yield say_count(
                "Ignored a quote that does not close in {count} row: line {lines}.",
                "Ignored a quote that does not close in {count} rows: lines {lines}.",
                self.broken.count,
                lines=self.broken.listed,
            )
        if self.next_table is not None:
            yield say(
                "Another table starts on line {line}; only the first was read. "
                "To read that one, choose its header row.",
                line=str(self.next_table),
            )
        if self.undecodable_line is not None:
            yield say(
                "Line {line} has characters that could not be read. Try another encoding.",
                line=str(self.undecodable_line),
            )
