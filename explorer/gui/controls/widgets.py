"""Small builders, so that every panel looks and behaves alike. User text stays plain text."""

from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontMetrics, QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from explorer.gui import theme
from explorer.messages import distinct_names

W = TypeVar("W", bound=QWidget)
_AS_ZEROS = str.maketrans("123456789₁₂₃₄₅₆₇₈₉", "0" * 9 + "₀" * 9)  # no digit is much wider


def tooltip(text: object) -> str:
    """Escape text for a tooltip, as a paragraph so that it wraps."""
    return f"<p>{escape(str(text))}</p>"


def literal(text: object) -> str:
    """Escape text for a button or a menu, where a single & would mark a shortcut."""
    return str(text).replace("&", "&&")


def with_keys(text: object, keys: str) -> str:
    """Follow a text with the first of its shortcuts, as this system writes it: ⌘D on a Mac."""
    return f"{text} ({key_name(keys)})" if keys else str(text)


def key_name(keys: str) -> str:
    return QKeySequence.listFromString(keys)[0].toString(QKeySequence.SequenceFormat.NativeText)


def described(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(tip or name))
    return widget


def with_role(widget: W, role: str) -> W:
    """Give a widget the role that the style sheet selects on."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)
        widget.update()
    return widget


def label(text: object = "", role: str = "", *, wrap: bool = False, rich: bool = False) -> QLabel:
    markup = Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText
    made = QLabel(textFormat=markup, wordWrap=wrap)
    made.setText(str(text))
    if wrap:  # a long word must not widen the window
        made.setMinimumWidth(1)
    return with_role(made, role)


def paragraph(*, rich: bool = False) -> QLabel:
    """Make a wrapping label whose text can be selected and copied."""
    made = label(wrap=True, rich=rich)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def narrowable(widget: W) -> W:
    """Let a widget be cut short, so that a long text does not widen the window."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return widget


def keyboard_focus_only(widget: W) -> W:
    """Keep a click from focusing a widget. If it vanished, the focus would pass on unasked."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def action_button(action: QAction, style: Qt.ToolButtonStyle) -> QToolButton:
    made = QToolButton(toolButtonStyle=style)
    made.setDefaultAction(action)
    return keyboard_focus_only(made)


def button(text: str, action: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.clicked.connect(lambda: action())
    if tip:
        made.setToolTip(tooltip(tip))
    return with_role(made, role)


def link(text: str, action: Callable[[], object], tip: str = "") -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setToolTip(tip and tooltip(tip))
    made.clicked.connect(lambda: action())
    return with_role(made, "link")


def icon_button(icon: str, name: str, action: Callable[[], object]) -> QToolButton:
    made = described(link("", action, name), name)
    made.setIcon(theme.icon(icon, "muted"))
    return with_role(made, "icon")


def fitting(names: Sequence[str], metrics: QFontMetrics, width: int) -> list[str]:
    """Shorten names to this many pixels, with no two alike."""
    pixels = cache(metrics.horizontalAdvance)  # thousands of names tend to differ in digits alone
    return distinct_names(names, lambda text: pixels(text.translate(_AS_ZEROS)) <= width)


def check_box(text: str, tip: str, toggled: Callable[[bool], object]) -> QCheckBox:
    made = described(QCheckBox(text), text, tip)
    made.clicked.connect(lambda: toggled(made.isChecked()))
    return made
