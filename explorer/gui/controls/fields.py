"""Controls that pick one value, and the field for each kind of declared setting."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from explorer.declared import AUTO, Number, OneOf, Setting, Switch
from explorer.gui.controls import ui
from explorer.messages import UserError, _, format_count, format_typed, shown_name

LONG_LIST = 25  # a longer one is searched
_WIDEST_LIST = 600


class Choice(QComboBox):
    """A drop-down list that reports what the user picks, and never what the program sets."""

    def __init__(
        self,
        name: str,
        tip: str,
        picked: Callable[[Any], object],
        options: Mapping[Any, object] | None = None,
    ) -> None:
        super().__init__()
        ui.described(self, name, tip)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(20)
        self.setMinimumWidth(70)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: dict[Any, str] = {}
        self._short: tuple[object, str] = None, ""
        self._most_letters = 0
        self.offer(options or {})
        self.activated.connect(lambda: picked(self.value))

    @property
    def value(self) -> Any:
        return [*self._options][self.currentIndex()] if self._options else None

    def offer(self, options: Mapping[Any, object]) -> None:
        """Replace the options. The current value stays, if it is among them."""
        worded = {value: shown_name(str(title)) for value, title in options.items()}
        if [*worded.items()] != [*self._options.items()]:
            value, self._options = self.value, worded
            self.clear()
            self.addItems([*worded.values()])
            self.choose(value)
            self.updateGeometry()

    def choose(self, value: object) -> None:
        if value in self._options:
            self.setCurrentIndex([*self._options].index(value))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, _WIDEST_LIST))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the current option shortened to fit, and still distinct from the others."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self._short_text()
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _short_text(self) -> str:
        text, metrics, room = self.currentText(), self.fontMetrics(), self.width() - 26
        if metrics.horizontalAdvance(text) <= room:
            return text
        if self._short[0] != (key := (text, room)):
            titles = ui.fitting([*self._options.values()], metrics, room)
            self._short = key, titles[self.currentIndex()]
        return self._short[1]

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        if self._most_letters:
            longest = max(self._options.values(), key=len, default="")[: self._most_letters]
            hint.setWidth(self.fontMetrics().horizontalAdvance(longest) + 34)
        return hint

    def up_to(self, letters: int) -> "Choice":
        """Make it as wide as its options need, up to this many letters."""
        self._most_letters = letters
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        return self

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel, and never changes a choice in passing

    def searchable(self) -> "Choice":
        """Let any part of an option be typed, if there are many."""
        self.setEditable(self.count() > LONG_LIST)
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        if (field := self.lineEdit()) and (completer := self.completer()):
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
            field.setPlaceholderText(_("Type to search"))
        return self

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:  # a search that chose nothing
            self.setEditText(self.itemText(self.currentIndex()))

    def snug(self) -> "Choice":
        """Make it exactly as wide as its longest option."""
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        return self


class Segments(QWidget):
    """A few options side by side, of which one is chosen."""

    def __init__(
        self, options: Mapping[Any, object], picked: Callable[[Any], object], role: str = "segment"
    ) -> None:
        super().__init__()
        self.buttons = {
            key: ui.link(str(title), partial(picked, key)) for key, title in options.items()
        }
        for each in self.buttons.values():
            ui.with_role(each, role).setCheckable(True)
            each.setAutoExclusive(True)
        self.setLayout(ui.row(ui.tray(*self.buttons.values())))

    def choose(self, value: object) -> None:
        if value in self.buttons:
            self.buttons[value].setChecked(True)


class Stepper(QSpinBox):
    def __init__(self, low: int, high: int) -> None:
        super().__init__(minimum=low, maximum=high)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ValueEdit(QLineEdit):
    """A field whose first click selects its value, so that typing replaces it."""

    _clicked_into = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._clicked_into = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._clicked_into and not self.hasSelectedText():
            self.selectAll()
        self._clicked_into = False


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
        self.edit = ui.described(ValueEdit(), name, str(setting.help))
        self.edit.textEdited.connect(lambda text: self.asked.emit(self._parse(text), True))
        self.edit.editingFinished.connect(self.finished)
        self.auto = ui.check_box(_("auto"), _("Work it out from the data."), self._set_automatic)
        self.auto.setAccessibleName(f"{name}: {self.auto.text()}")
        self.setLayout(ui.row(self.edit, self.auto))
        self.edit.setPlaceholderText(_("default") if form.optional else "")
        if AUTO not in form.words:
            self.auto.hide()

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        automatic = value == AUTO and not refused
        self.auto.setChecked(automatic)
        ui.with_role(self.edit, "refused" if refused else "automatic" if automatic else "")
        shown = resolved if value in (AUTO, None) else value
        if value is None and self.edit.hasFocus() and not self.edit.text():
            return  # it has just been emptied, to type anew
        if refused or (not automatic and self._parse(self.edit.text()) == shown):
            return  # the user's own spelling stays
        text = shown or ""
        if isinstance(shown, int | float):
            text = format_count(int(shown)) if self._form.whole else format_typed(shown)
        ui.keep_text(self.edit, text)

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
        self.box = ui.described(Stepper(low, high), str(setting.title), str(setting.help))
        self.box.setSuffix("" if form.whole else "%")
        self.box.setSingleStep(round((form.step or 1) * self._unit))
        self.box.valueChanged.connect(lambda n: self.asked.emit(n if form.whole else n / 100, True))
        self.box.editingFinished.connect(self.finished)
        self.setLayout(ui.row(self.box))

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        if self.box.value() != round(value * self._unit):
            with QSignalBlocker(self.box):
                self.box.setValue(round(value * self._unit))


class ChoiceField(SettingField):
    def __init__(self, setting: Setting, form: OneOf) -> None:
        super().__init__()
        self.titles = form.titles
        name, tip = str(setting.title), str(setting.help)
        self.choice = Choice(name, tip, lambda value: self.asked.emit(value, False))
        self.setLayout(ui.row(self.choice))

    def show_value(self, value: Any, resolved: Any, refused: bool) -> None:
        self.choice.offer({**self.titles, value: self.titles.get(value, _("as chosen"))})
        self.choice.choose(value)


class SwitchField(SettingField):
    def __init__(self, setting: Setting, form: Switch) -> None:
        super().__init__()
        self.box = ui.check_box("", str(setting.help), lambda on: self.asked.emit(on, False))
        self.box.setAccessibleName(str(setting.title))
        self.setLayout(ui.row(self.box))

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
