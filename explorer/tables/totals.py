"""Totals that show only once the columns are read. `RowFilter` drops plainly labelled ones."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Ints
from explorer.messages import say
from explorer.tables.layout.row_filter import AVERAGE
from explorer.tables.note import KEPT_LINES, Note, leave_out, noted
from explorer.tables.options import Kind
from explorer.tables.scan import Scan
from explorer.tables.table import Column
from explorer.tables.values.gatherer import NA

FEWEST_ADDED_ROWS = 3

_TOTAL_LEVEL = re.compile(r"(?:.* )?tota(?:ls?|is)\W*", re.IGNORECASE)


def summing_line(scan: Scan, positions: Sequence[int]) -> int | None:
    """The last line, if each of its numbers is the sum or the average of those above it."""
    added = scan.lines.size - 1
    if added < FEWEST_ADDED_ROWS or scan.rows.log.totals:
        return None
    if _ends_with_averages(scan, positions):
        return int(scan.lines.values[-1])
    sums, unlabelled, new_label = 0, False, False
    # Numbers first: in nearly every table, the first of them settles it.
    for at in sorted(positions, key=lambda at: scan.specs[at].kind is not Kind.NUMBER):
        kind, values = scan.specs[at].kind, scan.gatherers[at].gathered.values
        above, last = values[:-1], values[-1]
        if np.isnan(last) or (
            kind is Kind.TEXT and scan.gatherers[at].levels.spellings[int(last)].upper() == NA
        ):
            unlabelled |= at == positions[0] or kind is not Kind.NUMBER
        elif kind is Kind.NUMBER:
            with np.errstate(over="ignore", invalid="ignore"):
                if not np.isclose(above.sum(where=~np.isnan(above)), last, rtol=1e-6, atol=0):
                    return None
            sums += bool(last != 0 and np.count_nonzero(np.nan_to_num(above)) > 1)
        elif kind is Kind.DATE or (above == last).any():
            return None
        else:
            new_label = True
    # 1, 2, 3, 6 may be chance, so a short table needs more to go by.
    convincing = sums + added >= 6 and sums > 1
    labelled = (unlabelled and sums > 0) or (new_label and sums > 1)
    return int(scan.lines.values[-1]) if convincing or labelled else None


def _ends_with_averages(scan: Scan, positions: Sequence[int]) -> bool:
    labels = scan.gatherers[positions[0]]
    codes = labels.gathered.values
    if labels.spec.kind is not Kind.TEXT or np.isnan(codes[-1]):
        return False
    if not AVERAGE.fullmatch(labels.levels.spellings[int(codes[-1])]) or codes[-1] in codes[:-1]:
        return False
    numbers = (scan.gatherers[at] for at in positions if scan.specs[at].kind is Kind.NUMBER)
    for values in (gatherer.gathered.values for gatherer in numbers):
        above = values[:-1][~np.isnan(values[:-1])]
        with np.errstate(over="ignore", invalid="ignore"):
            if len(above) and np.isclose([above.mean(), np.median(above)], values[-1], 0.02).any():
                return True
    return False


def kept_totals_notes(columns: Sequence[Column], lines: Ints) -> Iterator[Note]:
    """A note on rows that have a total's label, which count whether or not its column is used."""
    for column in columns:
        if level := next(filter(_TOTAL_LEVEL.fullmatch, column.levels), None):
            message = say(
                "Rows with “{level}” in “{name}” were kept. If they add up other rows, "
                "leave them out.",
                level=level,
                name=column.name,
            )
            kept = lines[column.values == column.levels.index(level)]
            yield noted(message, leave_out(kept.tolist()), column.name, kept[:KEPT_LINES].tolist())
