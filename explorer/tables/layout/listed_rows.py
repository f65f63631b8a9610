"""The rows that a spec lists as data, taken with no look at what they hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Flags
from explorer.tables.io.blocks import Block
from explorer.tables.layout.row_log import RowLog
from explorer.tables.spec import RowSpec


class ListedRows:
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
            blank = blank[_is_empty(column[blank])]
            if not len(blank):
                break
        keep[[row for row in blank.tolist() if not "".join(block.cells(row)).strip()]] = False
        return keep


def _is_empty(column: NDArray[Any]) -> Flags:
    if column.dtype == object:
        return np.array([not cell.strip() for cell in column], bool)
    return np.asarray(np.isnan(column))
