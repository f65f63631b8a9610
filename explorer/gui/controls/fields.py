"""The field for a declared setting. Each shows a value, and reports what the user asks for."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.declared import AUTO, Number, OneOf, Setting, Switch
from explorer.gui.controls.choices import Choice, Stepper
from explorer.gui.controls.layouts import row
from explorer.gui.controls.widgets import check_box, described, with_role
from explorer.messages import UserError, _, format_count, format_typed


class SettingField(QWidget):
    asked = Signal(object, bool)  # a value, and whether more typing may follow
    finished = Signal()

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        """Show a setting's value. `resolved` is what a run would use, if that is known."""
        raise NotImplementedError


class NumberField(SettingField):
    """A text field for a number. Spin boxes misread 1e-9, and 0.01 under a decimal comma."""

    def __init__(self, setting: Setting, form: Number) -> None:
        super().__init__()
        self._form, name = form, str(setting.title)
        self.edit = described(QLineEdit(), name, str(setting.help))
        self.edit.textEdited.connect(lambda text: self.asked.emit(self._parse(text), True))
        self.edit.editingFinished.connect(self.finished)
        self.auto = check_box(_("auto"), _("Work it out from the data."), self._set_automatic)
        self.auto.setAccessibleName(f"{name}: {self.auto.text()}")
        self.setLayout(row(self.edit, self.auto))
        self.edit.setPlaceholderText(_("default") if form.optional else "")
        if AUTO not in form.words:
            self.auto.hide()

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        automatic = value == AUTO and not refused
        self.auto.setChecked(automatic)
        with_role(self.edit, "refused" if refused else "automatic" if automatic else "")
        shown = resolved if value in (AUTO, None) else value
        if value is None and self.edit.hasFocus() and not self.edit.text():
            return  # it has just been emptied, to type anew
        if refused or (not automatic and self._parse(self.edit.text()) == shown):
            return  # the user's own spelling stays
        text = shown or ""
        if isinstance(shown, int | float):
            text = format_count(int(shown)) if self._form.whole else format_typed(shown)
        if text != self.edit.text():
            self.edit.setText(text)

    def _parse(self, text: str) -> object:
        """Read a number. Other text is passed on, for the setting to refuse in its own words."""
        if self._form.optional and not text.strip():
            return None
        try:
            return self._form.parse(text)
        except UserError:
            return text

    def _set_automatic(self, on: bool) -> None:
        self.asked.emit(AUTO if on else self._parse(self.edit.text()), False)


class StepField(SettingField):
    """A spin box for a whole number, or for a share as a percentage."""

    def __init__(self, setting: Setting, form: Number) -> None:
        super().__init__()
        self._unit = 1 if form.whole else 100
        low, high = round(form.low * self._unit), round(form.high * self._unit) - (not form.whole)
        self.box = described(Stepper(low, high), str(setting.title), str(setting.help))
        self.box.setSuffix("" if form.whole else "%")
        self.box.setSingleStep(round((form.step or 1) * self._unit))
        self.box.valueChanged.connect(lambda n: self.asked.emit(n if form.whole else n / 100, True))
        self.box.editingFinished.connect(self.finished)
        self.setLayout(row(self.box))

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        if self.box.value() != round(value * self._unit):
            with QSignalBlocker(self.box):
                self.box.setValue(round(value * self._unit))


class ChoiceField(SettingField):
    def __init__(self, setting: Setting, form: OneOf) -> None:
        super().__init__()
        self.titles = form.titles
        self.choice = Choice(
            str(setting.title), str(setting.help), lambda value: self.asked.emit(value, False)
        )
        self.setLayout(row(self.choice))

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        self.choice.offer({**self.titles, value: self.titles.get(value, _("as chosen"))})
        self.choice.choose(value)


class SwitchField(SettingField):
    def __init__(self, setting: Setting, form: Switch) -> None:
        super().__init__()
        self.box = check_box("", str(setting.help), lambda on: self.asked.emit(on, False))
        self.box.setAccessibleName(str(setting.title))
        self.setLayout(row(self.box))

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        self.box.setChecked(value)


def field_for(setting: Setting) -> SettingField:
    form = setting.form
    if isinstance(form, Number):
        return StepField(setting, form) if form.step else NumberField(setting, form)
    if isinstance(form, OneOf):
        return ChoiceField(setting, form)
    if isinstance(form, Switch):
        return SwitchField(setting, form)
    raise TypeError(f"{setting.name} has no field: declare it with more=False")
