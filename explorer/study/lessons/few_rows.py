"""Overfitting needs few rows to train on, and the luck of a draw that shows it."""

from collections.abc import Callable
from dataclasses import replace

from explorer.model.settings import Settings
from explorer.study.data.dataset import prepare
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import needs_a_line
from explorer.study.run import Run
from explorer.tables.table import Table

_DRAWS = 16
_ROWS_DRAWN = 4_000_000  # in all, as each draw is a pass over the table


def few_rows(
    table: Table, selection: Selection, settings: Settings, few: int, suits: Callable[[Run], object]
) -> Selection:
    """All but `few` rows are held out, by the first seed that suits. A short table keeps all."""
    rows = prepare(table, selection).train.count
    if rows < 2 * few:
        return selection
    for seed in range(min(_DRAWS, max(4, _ROWS_DRAWN // rows))):
        selection = replace(selection, holdout=1 - few / rows, seed=seed)
        given = Run(prepare(table, selection), replace(settings, seed=seed))
        if needs_a_line(given) or suits(given):
            break
    return selection
