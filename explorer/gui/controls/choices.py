"""Controls that pick one value: from a list, or by counting."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFocusEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from explorer.gui.controls.layouts import row, tray
from explorer.gui.controls.widgets import described, fitting, link, with_role
from explorer.messages import _, shown_name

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
        described(self, name, tip)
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
            titles = fitting([*self._options.values()], metrics, room)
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
            key: link(str(title), partial(picked, key)) for key, title in options.items()
        }
        for each in self.buttons.values():
            with_role(each, role).setCheckable(True)
            each.setAutoExclusive(True)
        self.setLayout(row(tray(*self.buttons.values())))

    def choose(self, value: object) -> None:
        if value in self.buttons:
            self.buttons[value].setChecked(True)


class Stepper(QSpinBox):
    def __init__(self, low: int, high: int) -> None:
        super().__init__(minimum=low, maximum=high)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
