"""Filtering, selecting, excluding and restoring the rows of the open study."""

import numpy as np

from explorer.arrays import Ints
from explorer.messages import UserError, say
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.data import shaping
from explorer.study.data.filters import Test, passing

MOST_SELECTED = 20_000  # each is ringed on every frame, and listed in every study


def add_filter(session: Session, test: Test) -> bool:
    """Add a row filter, or tell the user why not. Return whether it was added."""
    study, table = session.current, session.current.document.table
    try:
        passing(table, [test], typed=True)
        if not passing(table, [*study.document.selection.where, test]).any():
            raise UserError(say("No row would pass that filter."))
    except UserError as error:
        session.fail(error)
        return False
    session.tell(None)
    study.reshape(shaping.filtered, test)
    return True


def select_rows(session: Session, spans: list[range]) -> None:
    if sum(map(len, spans)) > MOST_SELECTED:
        too_many = say("Select at most {limit} rows. For more, use a filter.", limit=MOST_SELECTED)
        session.fail(UserError(too_many))
        spans = []
    session.current.select_rows(row for span in spans for row in span)


def chosen_rows(study: OpenStudy) -> frozenset[int]:
    """The selected rows, or else the one whose point was clicked."""
    view = study.view
    rows = view.selected_rows or frozenset(() if view.marked_row is None else [view.marked_row])
    return rows if max(rows, default=0) < study.document.table.row_count else frozenset()


def chosen_lines(study: OpenStudy, excluded: bool) -> Ints:
    """The lines of the chosen rows that are now excluded, or of those that are not."""
    lines: Ints = study.document.table.lines[[*chosen_rows(study)]]
    if len(lines):
        lines = lines[np.isin(lines, study.document.selection.exclude_lines) == excluded]
    return lines


def set_excluded(study: OpenStudy, excluded: bool) -> None:
    study.reshape(shaping.excluding, chosen_lines(study, not excluded), excluded)
    study.select_rows()


def restore_all(study: OpenStudy) -> None:
    study.reshape(shaping.excluding, study.document.selection.exclude_lines, False)
