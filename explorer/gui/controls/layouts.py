"""Rows, columns and the containers that arrange widgets, with the order of Tab among them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from explorer.gui.controls.widgets import W, icon_button, label, with_role
from explorer.gui.preferences import Preferences
from explorer.messages import _, say

B = TypeVar("B", bound=QBoxLayout)
GAP = 8
_NARROWEST_CARD = 240
STRETCH = None  # in a row or a column: space that takes up the slack
Item = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]  # all round; or left, top, right and bottom
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_TAB_TIMER, _TAB_MS = "tab order", 40


def row(*items: Item, margin: Margin = 0, gap: int = GAP, grow: Item = None) -> QHBoxLayout:
    """Lay items side by side. `grow` is the one that takes the spare room."""
    return _filled(QHBoxLayout(), items, margin, gap, grow)


def column(*items: Item, margin: Margin = 0, gap: int = GAP, grow: Item = None) -> QVBoxLayout:
    """Lay items one above another. `grow` is the one that takes the spare room."""
    return _filled(QVBoxLayout(), items, margin, gap, grow)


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


def _filled(layout: B, items: Iterable[Item], margin: Margin, gap: int, grow: Item) -> B:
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
