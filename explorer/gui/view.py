"""The one path from the session to the screen: the frame timer, and the views that it redraws."""

import math
import sys
import time
from collections.abc import Mapping

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.fields import Choice
from explorer.gui.menus import Actions
from explorer.messages import Message, _
from explorer.session.commands import OnStudy
from explorer.session.session import Session
from explorer.session.study import OpenStudy

FRAME_MS = 16
_LONG_FRAME_SECONDS = 0.04
_MOST_FRAMES_WAITED = 4
_NARROWEST = 200
_BOLD = 1.2  # the most that bold type is wider


class Driver(QObject):
    changed = Signal()
    commands: Actions  # the window makes them anew for each language and theme

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._due = math.inf
        self._frames = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self.tick)

    @property
    def idle(self) -> bool:
        return not self._frames.isActive()

    @property
    def overdue(self) -> bool:
        """Whether the frame being drawn has already taken long."""
        return time.monotonic() > self._due

    def tick(self) -> None:
        self._due = time.monotonic() + _LONG_FRAME_SECONDS
        if self.session.tick():
            self.changed.emit()
        else:  # only after a quiet frame, so that a drag keeps its rhythm
            self._frames.stop()
        self._due = math.inf

    def shut_down(self) -> None:
        self.session.close()
        self._frames.stop()

    def wake(self) -> None:
        if self.idle:
            self._frames.start()


class View(QFrame):
    """A part of the window that redraws when it is visible and its `inputs` have changed."""

    skips_frames = False  # whether it may skip frames while a hand drags
    may_defer = False  # whether it may be blank for a few frames, when its page is slow to open

    def __init__(self, driver: Driver, shown_when: OnStudy | None = None) -> None:
        super().__init__()
        self.driver, self.session, self.shown_when = driver, driver.session, shown_when
        if shown_when:
            self.hide()
        self._drawn: tuple[object, ...] | None = None
        self._frames_waited, self._unfinished = 0, False
        driver.changed.connect(self.sync)

    def inputs(self) -> tuple[object, ...]:
        """All that `refresh` reads, other than which study is open."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    @property
    def study(self) -> OpenStudy:
        return self.session.current

    def release(self) -> None:
        """Drop what is held of a study that was closed: its table may take gigabytes."""

    def is_blank(self) -> bool:
        return self._drawn is None or self._unfinished

    def go_on_later(self) -> None:
        """Have `refresh` called again in the next frame, to finish what it had no time for."""
        self._unfinished = True
        self.session.touch()

    def sync(self) -> None:
        if self.shown_when:
            self.setVisible(bool(self.session.study and self.shown_when(self.study)))
        if self._drawn and self._drawn[0] is not self.session.study:
            self._drawn = None
            self.release()
        waits = self.may_defer and self.driver.overdue and self.is_blank() and self.isVisible()
        self._frames_waited = self._frames_waited + 1 if waits else 0
        if 0 < self._frames_waited <= _MOST_FRAMES_WAITED:
            self.session.touch()
        elif self.isVisible() and not (self.skips_frames and self.study.throttled):
            inputs = (self.session.study, *self.inputs())
            if inputs != self._drawn or self._unfinished:
                self._drawn, self._unfinished = inputs, False
                self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.touch()  # its size may be one of its inputs

    def showEvent(self, event: QShowEvent) -> None:
        try:
            self.sync()
        except Exception as error:  # PySide crashes where three views raise under one `show`
            sys.excepthook(type(error), error, error.__traceback__)


class ViewToggle(View):
    """A tick box for a field of the view state or, as a `fold`, a heading with a chevron."""

    def __init__(
        self, driver: Driver, field: str, title: str, tip: str, fold: bool = False
    ) -> None:
        super().__init__(driver)
        self._field, self._fold = field, fold
        self.box = ui.check_box(title, tip, lambda on: self.study.look(**{field: on}))
        self.setLayout(ui.row(ui.with_role(self.box, "fold" if fold else ""), *[ui.STRETCH] * fold))

    def inputs(self) -> tuple[object, ...]:
        return (getattr(self.study.view, self._field),)

    def refresh(self) -> None:
        self.box.setChecked(on := getattr(self.study.view, self._field))
        if self._fold:
            self.box.setIcon(theme.icon("chevron-down" if on else "chevron-right"))


class Card(View):
    def __init__(self, driver: Driver, key: str, title: Message) -> None:
        super().__init__(driver)
        ui.with_role(self, "card").setMinimumWidth(_NARROWEST)
        self.key = key
        self.heading: QWidget = ui.label(title, "title")
        name = _("Fill the workspace with this, or go back (Esc)")
        self.enlarge = ui.icon_button("arrow-expand", name, self._toggle)
        self._enlarged = False
        self.header = ui.row(self.heading, ui.STRETCH, self.enlarge, gap=6)
        self.header.setContentsMargins(6, 1, 2, 0)
        self.body = ui.column(self.header, margin=3, gap=0)
        self.setLayout(self.body)

    def add_toggle(self, field: str, title: str, tip: str) -> None:
        self.header.insertWidget(2, ViewToggle(self.driver, field, title, tip))

    def offer_others(self, titles: Mapping[str, Message]) -> Choice:
        """Replace the card's title with the choice of the third view."""

        def pick(key: str) -> None:
            chooser.choose(self.key)  # the other view has a chooser of its own
            self.study.look(third=key, enlarged=key if self.study.view.enlarged else None)
            self.driver.tick()
            for card in self.window().findChildren(Card):
                if card.key == key and card.isVisible():
                    card.heading.setFocus()

        chooser = Choice(_("Third view"), _("Choose what this pane shows."), pick, titles)
        chooser.choose(self.key)
        plain = chooser.fontMetrics().horizontalAdvance(chooser.currentText())
        chooser.setFixedWidth(round(_BOLD * plain) + 30)
        self.header.replaceWidget(self.heading, ui.with_role(chooser, "title"))
        self.header.setContentsMargins(0, 1, 2, 0)
        self.heading.deleteLater()
        self.heading = chooser
        return chooser

    def inputs(self) -> tuple[object, ...]:
        return (self.study.view.enlarged,)

    def refresh(self) -> None:
        if self._enlarged != (self.study.view.enlarged == self.key):
            self._enlarged = not self._enlarged
            icon = "arrow-collapse" if self._enlarged else "arrow-expand"
            self.enlarge.setIcon(theme.icon(icon, "accent" if self._enlarged else "muted"))

    def _toggle(self) -> None:
        self.study.look(enlarged=None if self.study.view.enlarged == self.key else self.key)


class PanelCard(Card):
    def __init__(self, driver: Driver, key: str, title: Message, panel: QWidget) -> None:
        super().__init__(driver, key, title)
        self.body.addWidget(panel, 1)
