"""What the field of a declared setting shows."""

from dataclasses import dataclass
from typing import Any

from explorer.model.settings import Settings
from explorer.session.study import OpenStudy
from explorer.study.data.selection import Selection

DECLARED = {**Selection.declarations(), **Settings.declarations()}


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
    applies = DECLARED[name].objection(owner) is None
    return SettingValue(getattr(owner, name), resolved, name in study.typos, applies)
