"""Steps through a list that is too long to have a widget for each item."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from explorer.gui.controls.widgets import icon_button, label, row
from explorer.messages import _, say


class Pager(QWidget):
    """It hides while all fits on one page. Like a scroll bar, it holds its own place."""

    def __init__(self, turned: Callable[[], object]) -> None:
        super().__init__()
        self._turned = turned
        self._first, self._size, self._count = 0, 1, 0
        self.back = icon_button("chevron-left", _("Earlier features"), lambda: self._turn(-1))
        self.onward = icon_button("chevron-right", _("Later features"), lambda: self._turn(1))
        self._place = label(role="caption")
        self.setLayout(row(self.back, self._place, self.onward, gap=2))

    def page(self, count: int, size: int, holding: int | None = None) -> slice:
        """The items to show. `holding` turns to the page of that one."""
        wanted = self._first if holding is None else holding
        self._first = max(0, min(wanted, count - 1)) // size * size
        self._size, self._count = size, count
        last = min(count, self._first + size)
        place = say("{first}–{last} of {count}", first=self._first + 1, last=last, count=count)
        self._place.setText(str(place))
        self.setVisible(count > size)
        return slice(self._first, last)

    def _turn(self, way: int) -> None:
        """Past either end, it comes round."""
        pages = max(1, -(-self._count // self._size))
        self._first = (self._first // self._size + way) % pages * self._size
        self._turned()
