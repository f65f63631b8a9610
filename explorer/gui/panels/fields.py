"""A typed setting. Spin boxes misread 1e-9, and 0.01 under a decimal comma, so this is text."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.gui.setup import Setup
from explorer.gui.widgets import check_box, described, row, with_role
from explorer.messages import _, format_number, parse_count, parse_number
from explorer.model.settings import AUTO


class SettingField(QWidget):
    def __init__(
        self,
        setup: Callable[[], Setup],
        setting: str,
        name: str,
        tip: str,
        *,
        whole: bool = False,
        automatic: bool = True,
    ) -> None:
        super().__init__()
        self._setup, self._setting, self._whole = setup, setting, whole
        self.edit = described(QLineEdit(), name, tip)
        self.edit.textEdited.connect(self._send)
        self.auto = check_box(_("auto"), _("Work it out from the data."), self._set_automatic)
        self.auto.setAccessibleName(f"{name}: {self.auto.text()}")
        self.setLayout(row(self.edit, self.auto))
        if not automatic:
            self.auto.hide()

    def show_setting(self, resolved: float | None) -> None:
        """`resolved` is the number that a run would use, where that is known."""
        setup = self._setup()
        value, refused = getattr(setup.settings, self._setting), self._setting in setup.typos
        automatic = value == AUTO and not refused
        self.auto.setChecked(automatic)
        with_role(self.edit, "refused" if refused else "automatic" if automatic else "")
        shown = resolved if value in (AUTO, None) else value
        if refused or (not automatic and self._parse(self.edit.text()) == shown):
            return  # the user's own spelling stays
        text = "" if shown is None else str(shown) if self._whole else format_number(shown)
        if text != self.edit.text():
            self.edit.setText(text)

    def _parse(self, text: str) -> float | None:
        return parse_count(text) if self._whole else parse_number(text)

    def _send(self, text: str) -> None:
        value = self._parse(text)
        self._setup().set(self._setting, text if value is None else value)

    def _set_automatic(self, on: bool) -> None:
        if on:
            self._setup().set(self._setting, AUTO)
        else:
            self._send(self.edit.text())
