"""Builders of widgets and layouts, so that all panels are alike. User text stays plain text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QFontMetrics, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QBoxLayout,
    QCheckBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.gui import theme
from explorer.gui.preferences import Preferences
from explorer.messages import _, distinct_names, say

W = TypeVar("W", bound=QWidget)
_AS_ZEROS = str.maketrans("123456789₁₂₃₄₅₆₇₈₉", "0" * 9 + "₀" * 9)  # no digit is much wider
B = TypeVar("B", bound=QBoxLayout)
GAP = 8
_NARROWEST_CARD = 240
STRETCH = None  # in a row or a column: space that takes up the slack
Item = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]  # all round; or left, top, right and bottom
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_TAB_TIMER, _TAB_MS = "tab order", 40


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


def paragraph(text: object = "", role: str = "", *, rich: bool = False) -> QLabel:
    """Make a wrapping label whose text can be selected and copied."""
    made = label(text, role, wrap=True, rich=rich)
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


def search_box(name: str, typed: Callable[[str], object], prompt: str = "") -> QLineEdit:
    made = described(QLineEdit(placeholderText=prompt or name, clearButtonEnabled=True), name)
    made.textEdited.connect(typed)
    return made


def show_text(widget: QLabel | QAbstractButton, text: object) -> None:
    """Give a label or a button its text, or hide it if there is none."""
    widget.setText(str(text or "") if isinstance(widget, QLabel) else literal(text or ""))
    widget.setVisible(bool(text))


def keep_text(field: QLineEdit, text: str) -> None:
    """Set a field's text only if it differs, so that the cursor stays where the user has it."""
    if field.text() != text:
        field.setText(text)


def on_keys(widget: QWidget, act: Callable[[], object], *keys: str) -> None:
    """Act on these keys while the widget has the focus."""
    for key in keys:  # beside a callable, PySide ignores a `context` that is given by name
        QShortcut(key, widget, act).setContext(Qt.ShortcutContext.WidgetShortcut)


def on_right_click(widget: QWidget, act: Callable[[QPoint], object]) -> None:
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(act)


def digits(widget: QWidget, count: int = 1) -> int:
    """The width of this many digits in a widget's font, in pixels."""
    return widget.fontMetrics().horizontalAdvance("0" * count)


def fitting(names: Sequence[str], metrics: QFontMetrics, width: int) -> list[str]:
    """Shorten names to this many pixels, with no two alike."""
    pixels = cache(metrics.horizontalAdvance)  # thousands of names tend to differ in digits alone
    return distinct_names(names, lambda text: pixels(text.translate(_AS_ZEROS)) <= width)


def check_box(text: str, tip: str, toggled: Callable[[bool], object]) -> QCheckBox:
    made = described(QCheckBox(text), text, tip)
    made.clicked.connect(lambda: toggled(made.isChecked()))
    return made


def row(*items: Item, margin: Margin = 0, gap: int = GAP, grow: Item = None) -> QHBoxLayout:
    """Lay items side by side. `grow` is the one that takes the spare room."""
    return _box(QHBoxLayout(), items, margin, gap, grow)


def column(*items: Item, margin: Margin = 0, gap: int = GAP, grow: Item = None) -> QVBoxLayout:
    """Lay items one above another. `grow` is the one that takes the spare room."""
    return _box(QVBoxLayout(), items, margin, gap, grow)


def tray(*buttons: QWidget) -> QWidget:
    return holding(row(*buttons, margin=2, gap=2), "tray")


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(label(name), field)
    return layout


def holding(layout: QLayout, role: str = "") -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return with_role(widget, role)


def card(content: QWidget) -> QFrame:
    frame = with_role(QFrame(), "card")
    frame.setLayout(row(content, margin=3))
    frame.setMinimumWidth(_NARROWEST_CARD)  # or the window could outgrow a screen
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holding(layout, "sheet"))
    return area


def _box(layout: B, items: Iterable[Item], margin: Margin, gap: int, grow: Item) -> B:
    layout.setContentsMargins(*(margin if isinstance(margin, tuple) else [margin] * 4))
    layout.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout


class Splitter(QSplitter):
    def __init__(self, name: str, way: Qt.Orientation, shares: Mapping[QWidget, int]) -> None:
        super().__init__(way, handleWidth=GAP, childrenCollapsible=False)
        key = f"layout/{name}"
        for part in shares:
            self.addWidget(part)
        self.setSizes([share * 100 for share in shares.values()])
        self.restoreState(Preferences().layout(key))
        self.splitterMoved.connect(lambda: Preferences().set(key, self.saveState()))


class LazyStack(QStackedWidget):
    def __init__(self, makers: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._makers = makers
        self._pages: dict[str, QWidget] = {}

    def turn_to(self, key: str) -> QWidget:
        """Show the page of this key, or the first page if there is no such key."""
        key = key if key in self._makers else next(iter(self._makers))
        if key not in self._pages:
            self._pages[key] = self._makers[key]()
            self.addWidget(self._pages[key])
            order_tabs(self.window())
        self.setCurrentWidget(self._pages[key])
        return self._pages[key]


def grow_to(count: int, widgets: list[W], make: Callable[[], W], layout: QBoxLayout) -> None:
    """Add new widgets to a list and to its layout, until there are `count` of them."""
    while len(widgets) < count:
        widgets.append(make())
        layout.addWidget(widgets[-1])
        order_tabs(widgets[-1].window())


def order_tabs(window: QWidget) -> None:
    """Make Tab follow the layouts. Qt's own order is that of making, so a late part is last.

    It waits for the frame to be drawn, as a new page asks many times.
    """
    if (timer := window.findChild(QTimer, _TAB_TIMER)) is None:
        timer = QTimer(window, singleShot=True, interval=_TAB_MS)
        timer.setObjectName(_TAB_TIMER)
        timer.timeout.connect(lambda: _order_tabs(window.window()))  # it may have a parent by then
    timer.start()


def _order_tabs(window: QWidget) -> None:
    stops = [w for w in _laid_out(window) if w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def _laid_out(item: QWidget | QLayout | None) -> Iterator[QWidget]:
    parts: list[QWidget | QLayout | None] = []
    if isinstance(item, QLayout):
        # Not by `itemAt`: its wrapper outlives the item, and is then given for another object.
        owner = item.parentWidget()
        near = (*(owner.children() if owner else ()), *item.children())
        places = {item.indexOf(each): each for each in near if isinstance(each, QWidget | QLayout)}
        parts = [places[place] for place in sorted(places) if place >= 0]
    elif isinstance(item, QSplitter):
        parts = [*map(item.widget, range(item.count()))]
    elif isinstance(item, QAbstractScrollArea):
        yield item
        parts = [getattr(item, "widget", lambda: None)()]
    elif item is not None:
        yield item
        parts = [item.layout()]
    for part in parts:
        yield from _laid_out(part)


class Pager(QWidget):
    """Buttons that turn the pages of a list. They hide while all fits on one page."""

    def __init__(self, turned: Callable[[], object]) -> None:
        super().__init__()
        self._turned = turned
        self._first, self._size, self._count = 0, 1, 0
        self.back = icon_button("chevron-left", _("Earlier features"), lambda: self._turn(-1))
        self.onward = icon_button("chevron-right", _("Later features"), lambda: self._turn(1))
        self._place = label(role="caption")
        self.setLayout(row(self.back, self._place, self.onward, gap=2))

    def page(self, count: int, size: int, holding: int | None = None) -> slice:
        """The slice of items to show. `holding` turns to the page of that item."""
        wanted = self._first if holding is None else holding
        self._first = max(0, min(wanted, count - 1)) // size * size
        self._size, self._count = size, count
        last = min(count, self._first + size)
        place = say("{first}–{last} of {count}", first=self._first + 1, last=last, count=count)
        self._place.setText(str(place))
        self.setVisible(count > size)
        return slice(self._first, last)

    def _turn(self, way: int) -> None:
        pages = max(1, -(-self._count // self._size))
        self._first = (self._first // self._size + way) % pages * self._size
        self._turned()
