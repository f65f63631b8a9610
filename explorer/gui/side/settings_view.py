"""A part of the side panel that is made of declared settings."""

from typing import Any

from explorer.gui.controls.fields import Field, field_for
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.session.setting_values import DECLARED, setting_value


class SettingsView(View):
    lags = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.fields: dict[str, Field] = {}

    def field(self, name: str) -> Field:
        def ask(value: Any, typing: bool) -> None:
            self.study.set(name, tuple(value) if isinstance(value, list) else value, typing=typing)

        made = self.fields[name] = field_for(DECLARED[name])
        made.asked.connect(ask)
        made.finished.connect(lambda: self.study.end_gesture())
        return made

    def inputs(self) -> tuple[object, ...]:
        study, document = self.study, self.study.document
        choices = document.selection, document.settings, {**study.typos}
        return *choices, study.preparation.preview, study.obstacle

    def refresh(self) -> None:
        for name, field in self.fields.items():
            shown = setting_value(self.study, name)
            field.show_value(shown.value, shown.resolved, shown.refused)
            field.setEnabled(shown.applies)
