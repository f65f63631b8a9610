"""Which rows below the header are data, and not gaps, comments, totals or another table."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Flags
from explorer.tables.io.blocks import Block
from explorer.tables.layout.first_rows import STUDIED_COLUMNS, is_year
from explorer.tables.layout.header import Header, ends_in_remark
from explorer.tables.layout.legend import zero_mark_in
from explorer.tables.layout.row_log import RowLog
from explorer.tables.options import NO_HEADER, ReadOptions
from explorer.tables.spec import RowSpec
from explorer.tables.table import fold
from explorer.tables.values.forms import is_value, is_word, shapes_of

LABEL_COLUMNS = 4
FOOTER_ROWS = 30

AVERAGE = re.compile(
    r"\W*(?:average|mean|avg|median|média|media|promedio|moyenne|mittelwert)\W*", re.IGNORECASE
)
TOTAL = re.compile(
    r"\W*(?P<sure>(?:grand|sub|overall)[- ]?)?"
    r"(?:totals?|totais|totales?|totaal|sum|soma|suma|summe|gesamt|insgesamt|合计|合計|итого)"
    rf"(?: (?:geral|general|général|all\b.*|of .*|for .*|\(.*|\d+))?\W*|{AVERAGE.pattern}",
    re.IGNORECASE,
)
_TRIM = np.frompyfunc(str.strip, 1, 1)
_REMARK = re.compile(r"#|//|\*|```|©|.*:(?:\s|$)")
_RULE_OR_COUNT = re.compile(r"[-=_]{3,}|\(?\d+ rows?\b.*")


def _is_blank(column: NDArray[Any]) -> Flags:
    return np.asarray(column == "" if column.dtype == object else np.isnan(column))


class RowFilter:
    """The choice of data rows, block by block. Only unusual rows are looked at one by one."""

    def __init__(
        self, header: Header, options: ReadOptions, *, aligned: bool, totals_line: int | None
    ) -> None:
        self.header, self.options = header, options
        self.aligned, self.totals_line = aligned, totals_line
        self.width = len(header.titles)
        self.named = max((at + 1 for at, title in enumerate(header.titles) if title), default=0)
        self.titles = [fold(title) for title in header.written if title]
        self.log, self.ended = RowLog(self.width), False
        self._chosen = set(options.keep_lines)
        if options.header_row == NO_HEADER:
            self._chosen.add(header.first_line)
        # The user has said that the table goes on at least this far.
        self._through = options.last_row or max(self._chosen, default=0)
        self._kept_a_total = False
        self._after_gap = False

    def keep(self, block: Block) -> Flags:
        keep, last_row = np.ones(len(block.lines), bool), self.options.last_row
        self.log.undecodable_line = self.log.undecodable_line or block.undecodable_line
        if last_row is not None and block.lines[-1] >= last_row:
            keep[block.lines > last_row], self.ended = False, True
        self._judge_unusual(block, keep)
        if (years := self._header_of_years(block, keep)) is not None:
            self._end_before(block, keep, years)
        at_end = block.last or self.ended
        if at_end and last_row is None:
            self._drop_footer(block, keep)
        if not (self.options.every_row or self.options.keep_totals):
            self._drop_totals(block, keep, at_end)
        self._count_flaws(block, keep)
        self._after_gap = not keep[-1]
        return keep

    def _judge_unusual(self, block: Block, keep: Flags) -> None:
        misfits, unmatched = self._misfits(block), []
        for row in sorted(self._without_values(block) | misfits | self._like_header(block)):
            cells, line = [cell.strip() for cell in block.cells(row)], int(block.lines[row])
            after_gap = not keep[row - 1] if row else self._after_gap
            more_follows = row + 1 < len(keep) or not block.last
            if not keep[row] or (line in self._chosen and any(cells)):
                continue
            if more_follows and self._is_header(cells, after_gap):
                self._end_before(block, keep, row)
            elif not any(cells):
                keep[row] = self.width == 1
            elif self._is_remark(cells):
                self._skip(block, keep, row)
            elif row in misfits and self._is_annotated(cells):
                self.log.annotated.add(line, " ".join(cells[self.width :]))
                self.log.annotated_lines.append(line)
            elif row in misfits:
                keep[row] = self.options.every_row
                unmatched.append(row)
                self.log.misfits.append(line)
        if unmatched and self.options.every_row:
            block.blank(unmatched)

    def _end_before(self, block: Block, keep: Flags, row: int) -> None:
        if block.lines[row] <= self._through:
            self._skip(block, keep, row)
        else:
            self.log.next_table, self.ended = int(block.lines[row]), True
            keep[row:] = False

    def _skip(self, block: Block, keep: Flags, row: int) -> None:
        if (line := int(block.lines[row])) not in self._chosen:
            keep[row] = False
            self.log.remarks.append(line)

    def _mask(self, block: Block, keep: Flags, row: int) -> None:
        if (line := int(block.lines[row])) not in self._chosen:
            keep[row] = False
            self.log.totals[line] = block.cells(row)

    def _lacks_value(self, column: NDArray[Any]) -> Flags:
        if column.dtype == object:
            return np.array([not is_value(cell) for cell in column], bool)
        return _is_blank(column)

    def _is_annotated(self, cells: list[str]) -> bool:
        """Every value is in its place, and words follow the last."""
        values = self.header.value_columns
        if not ends_in_remark(cells, self.width):
            return False
        return self.width - 1 in values and not any(is_word(cells[at]) for at in values)

    def _without_values(self, block: Block) -> set[int]:
        columns = [block.columns[at] for at in self.header.value_columns]
        if not columns:  # among words, only a row with its last cell blank can be a gap or remark
            blank = _is_blank(block.columns[max(self.named - 1, 0)])
            return set(np.flatnonzero(blank).tolist())
        first, *others = sorted(columns, key=lambda column: column.dtype == object)
        rows = np.flatnonzero(self._lacks_value(first))
        for column in others:
            rows = rows[self._lacks_value(column[rows])]
        return set(rows.tolist())

    def _misfits(self, block: Block) -> set[int]:
        """Rows whose cells cannot be matched to the columns."""
        rows, width = [record.cells for record in block.records or ()], self.width
        odd = [row for row, cells in enumerate(rows) if len(cells) != width]
        if self.aligned or not odd:
            return set(odd)
        # A blank past the end is harmless, unless it is a last cell that a comma pushed out.
        usual = max(Counter(map(len, rows)).most_common(1)[0][0], width)
        may_be_blank = any(len(cells) == usual and not cells[width - 1].strip() for cells in rows)
        return {
            row
            for row in odd
            if "".join((cells := rows[row])[width:]).strip()
            or (len(cells) > usual and self._is_shifted(cells, may_be_blank))
        }

    def _is_shifted(self, cells: list[str], may_be_blank: bool) -> bool:
        values, last = self.header.value_columns, cells[self.width - 1].strip()
        unlike = is_value(last) and self.width - 1 not in values and self.width <= STUDIED_COLUMNS
        return bool(last and may_be_blank) or unlike or any(is_word(cells[at]) for at in values)

    def _like_header(self, block: Block) -> set[int]:
        """Rows that start as the header does: a header of years has values, as data do."""
        at = next((at for at, title in enumerate(self.header.written) if title), None)
        if at is None or block.columns[at].dtype != object:
            return set()
        return set(np.flatnonzero(block.columns[at] == self.header.written[at]).tolist())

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
        if zero_mark_in(";".join(cells)):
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
                    self._skip(block, keep, footer)
                pending.clear()

    def _drop_totals(self, block: Block, keep: Flags, at_end: bool) -> None:
        labelled = {row: (at, label) for row, at, label in self._total_labels(block) if keep[row]}
        trailing = set()
        for row in np.flatnonzero(keep)[:0:-1].tolist() if at_end and labelled else ():
            if row in labelled:
                trailing.add(row)
            elif block.lines[row] not in self._chosen:  # a restored footer unmasks no total
                break
        # "Average" alone may be a grade, and a "Total" that recurs is a category like the others.
        if all(AVERAGE.fullmatch(labelled[row][1][0]) for row in trailing):
            trailing.clear()
        for row, (at, label) in sorted(labelled.items()):
            closing = row in trailing and not self._kept_a_total
            if closing or label["sure"] or at in self.header.value_columns:
                self._mask(block, keep, row)
            elif not AVERAGE.fullmatch(label[0]):
                self._kept_a_total = True
        if self.totals_line is not None and (summed := block.lines == self.totals_line).any():
            self._mask(block, keep, int(summed.argmax()))

    def _total_labels(self, block: Block) -> Iterator[tuple[int, int, re.Match[str]]]:
        if self.width == 1 or not self.header.value_columns:
            return
        rows = np.arange(len(block.lines))  # those with nothing in the columns so far
        for at in range(min(self.width, LABEL_COLUMNS)):
            cells = block.columns[at][rows]
            # A million ids have a shape or two.
            if cells.dtype == object and any(map(TOTAL.fullmatch, set(shapes_of(cells.tolist())))):
                for label in filter(None, map(TOTAL.fullmatch, set(cells.tolist()))):
                    yield from ((row, at, label) for row in rows[cells == label[0]].tolist())
            rows = rows[_is_blank(cells)]

    def _count_flaws(self, block: Block, keep: Flags) -> None:
        for record, kept in zip(block.records or (), keep.tolist(), strict=False):
            if kept and record.broken:
                self.log.broken.add(record.line)
            if kept and len(record.cells) < (self.named or self.width) and self.width > 1:
                self.log.short.add(record.line)


class ListedRows:
    """The rows that a spec lists as data, taken with no look at what they hold."""

    def __init__(self, rows: RowSpec, width: int) -> None:
        self.rows, self.log, self.ended = rows, RowLog(width), False
        # Each stretch and the line after it: a skipped line falls after an odd number of these.
        self._edges = np.array([(first, last + 1) for first, last in rows.skipped], int).ravel()

    def keep(self, block: Block) -> Flags:
        lines, last_line = block.lines, self.rows.last_line
        self.ended = bool(lines[-1] >= last_line)
        skipped = np.searchsorted(self._edges, lines, side="right") % 2 == 1
        self.log.remarks += lines[skipped].tolist()
        keep: Flags = (lines <= last_line) & ~skipped
        for row in np.flatnonzero(np.isin(lines, self.rows.suspect)).tolist():
            self.log.totals[int(lines[row])] = block.cells(row)
            keep[row] = False
        blank = np.flatnonzero(keep) if block.width > 1 else np.empty(0, np.int64)
        for column in block.columns.values():
            cells = column[blank]
            blank = blank[_is_blank(_TRIM(cells) if cells.dtype == object else cells)]
            if not len(blank):
                break
        keep[[row for row in blank.tolist() if not "".join(block.cells(row)).strip()]] = False
        return keep
