"""The fields of the declared settings: where each stands, what it shows, and what it sets."""

from dataclasses import dataclass
from typing import Any

from explorer.messages import Message, say
from explorer.model.methods import METHODS
from explorer.model.optimizers import OPTIMIZERS, PLAIN
from explorer.model.penalties import NO_PENALTY
from explorer.model.record import Outcome
from explorer.model.settings import AUTO, Settings
from explorer.session.core import edits
from explorer.session.core.view_state import MODEL
from explorer.session.study import OpenStudy
from explorer.study.data.selection import Selection

DECLARED = {**Selection.declarations(), **Settings.declarations()}
_OF_THE_MODEL = "loss", "degree", "cross", "penalty", "lam", "holdout", "split", "folds"
# The two groups under More, in order. A new setting joins that of the class that declares it.
_MORE = [name for name, each in DECLARED.items() if each.more]
MODEL_SETTINGS = [
    *dict.fromkeys(n for n in (*_OF_THE_MODEL, *Selection.declarations()) if n in _MORE)
]
DESCENT_SETTINGS = [
    n for n in dict.fromkeys(("start", "optimizer", "momentum", *_MORE)) if n not in MODEL_SETTINGS
]
MOMENTUM = "momentum"  # the plain loop with a β, which the window offers as an optimizer


@dataclass(frozen=True)
class SettingValue:
    value: Any
    resolved: Any  # what a run would use, where that is known
    refused: bool
    applies: bool


def setting_value(study: OpenStudy, name: str) -> SettingValue:
    document, preview = study.document, study.preparation.preview
    owner = document.settings if name in Settings.declarations() else document.selection
    resolved = None
    if preview and owner is document.settings:
        plan = preview.plan
        resolved = plan.epochs if name == "epochs" else getattr(plan.resolved(), name)
    run = study.moment and study.moment.run
    if name == "epochs" and run and run.outcome is Outcome.CONVERGED and study.matches(run):
        resolved = run.history.epoch  # where it was a guess, it is known now
    value, refused, declared = getattr(owner, name), name in study.typos, DECLARED[name]
    in_use = refused or value != declared.default or _matters(study, name)
    if name == "optimizer" and value in (AUTO, PLAIN) and document.settings.momentum:
        value = MOMENTUM
    return SettingValue(value, resolved, refused, in_use and declared.objection(owner) is None)


def _matters(study: OpenStudy, name: str) -> bool:
    """Whether a setting that is at its default bears on anything on show."""
    table, selection = study.document.table, study.document.selection
    validating = study.view.workspace == MODEL or study.document.settings.penalty != NO_PENALTY
    match name:
        case "folds":
            return validating
        case "split":
            return validating or selection.holdout > 0
        case "loss":
            return False  # it follows the target, whose menu has it too
        case "cross":
            return selection.degree > 1 and len(selection.features) > 1
        case "fill":
            return any(table.column(column).missing for column in selection.inputs)
    return name != "momentum"  # its β comes with the choice of an optimizer


def optimizers(study: OpenStudy) -> dict[str, Message]:
    titles = {AUTO: say("auto"), PLAIN: OPTIMIZERS[PLAIN].title}
    if "momentum" in METHODS[study.document.settings.method].options:
        titles[MOMENTUM] = say("momentum")
    return titles | {name: each.title for name, each in OPTIMIZERS.items()}


def set_from_field(study: OpenStudy, name: str, value: Any, typing: bool = False) -> None:
    if name != "optimizer" or value not in (AUTO, PLAIN, MOMENTUM):
        study.set(name, tuple(value) if isinstance(value, list) else value, typing=typing)
        return
    settings = study.document.settings
    beta = (settings.momentum or AUTO) if value == MOMENTUM else 0.0
    settings = settings.changed(optimizer=PLAIN if beta else value, momentum=beta)
    study.typos.pop("momentum", None)
    study.edit(edits.use, study.document.selection, settings)


def shows_descent(study: OpenStudy) -> bool:
    """Whether the descent's settings and timeline are on show. Model folds them away."""
    return study.view.workspace != MODEL or study.view.descent_unfolded
