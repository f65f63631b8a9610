"""The question that a table opens on where its target is not plain."""

from dataclasses import replace

from explorer.session.core import edits
from explorer.session.core.document import UndoList
from explorer.session.core.view_state import DATA
from explorer.session.study import OpenStudy
from explorer.study.data.defaults import default_features, guess_target, targets
from explorer.tables.table import Table


def on_show(study: OpenStudy) -> bool:
    """Whether the question is on show. Data stays open, to look at the table or mend it."""
    return study.view.asking and study.view.workspace != DATA


def options(table: Table) -> tuple[str, ...]:
    """The likely targets, then the other possible ones, with many categories and ids last."""
    others = sorted(targets(table), key=lambda column: (column.is_id, len(column.levels) > 2))
    first, *likely = guess_target(table).likely
    labels = [each.name for each in others if each.levels and each is table.columns[-1]]
    return (*dict.fromkeys((first, *labels, *likely, *(each.name for each in others))),)


def set_target(study: OpenStudy, name: str) -> None:
    if not study.view.asking:
        study.edit(edits.set_target, name)
        return
    selection = replace(study.document.selection, target=name, positive=None)
    untouched = not study.undo_list.past
    features = default_features(study.document.table, selection)
    study.edit(edits.select, replace(selection, features=features))
    if untouched:  # Undo must not bring back a target that nobody chose
        study.undo_list = UndoList(study.document)
    study.look(asking=False)
