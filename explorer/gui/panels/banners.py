"""One-line reports: the verdict, a lesson's text, and the result of a command."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QPushButton, QWidget

from explorer.gui import theme
from explorer.gui.headline import headline
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import button, icon_button, label, link, literal, row, with_role
from explorer.messages import Message, _, say, say_count
from explorer.study.explain.verdict import Tone

_ICONS = {
    Tone.NEUTRAL: "information-outline",
    Tone.GOOD: "check-circle-outline",
    Tone.WARNING: "alert-outline",
    Tone.BAD: "close-octagon-outline",
}
_GOOD_NEWS_MS = 8_000


class Strip(QFrame):
    """An icon, a sentence, and perhaps a button that acts on it."""

    def __init__(self, *extras: QWidget) -> None:
        super().__init__()
        self._icon = label()
        self.text = label(wrap=True, rich=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._action: Callable[[], object] | None = None
        self.button: QPushButton = button("", lambda: self._action and self._action())
        self.button.hide()
        layout = row(self._icon, self.text, self.button, *extras)
        layout.setContentsMargins(10, 4, 8, 4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def tell(self, tone: Tone, headline: object, detail: object = "", icon: str = "") -> None:
        if self.property("role") != tone.value:
            with_role(self, tone.value)
            self._icon.setPixmap(theme.icon(icon or _ICONS[tone], tone.value).pixmap(22))
        self.text.setText(f"<b>{escape(str(headline))}</b> {escape(str(detail))}")
        self.setAccessibleName(f"{headline} {detail}")

    def offer(self, text: Message | None, action: Callable[[], object] | None) -> None:
        self._action = action
        self.button.setText(literal(text or ""))
        self.button.setVisible(text is not None)


class Banner(View):
    """A view that is all strip, and takes no room while it has nothing to say."""

    def __init__(self, state: State, *extras: QWidget) -> None:
        super().__init__(state)
        self.strip = Strip(*extras)
        self.setLayout(row(self.strip))


class VerdictBanner(Banner):
    def __init__(self, state: State) -> None:
        notes = link(
            "",
            lambda: state.look(panel="notes", table_on_show=False),
            _("What you should know about these rows and columns"),
        )
        super().__init__(state, notes)
        self._notes = notes

    def inputs(self) -> tuple[object, ...]:
        setup, runs = self.desk.setup, self.desk.runs
        run = runs.moment.run if runs.moment else None
        progress = (run.outcome, run.title, round(100 * run.descent.share_of_epoch)) if run else ()
        return (
            setup.preview,
            setup.obstacle,
            setup.pending,
            runs.moment,
            runs.playing,
            progress,
            self.desk.lesson,
        )

    def refresh(self) -> None:
        verdict, desk = headline(self.desk), self.desk
        self.strip.tell(verdict.tone, verdict.headline, verdict.detail or "")
        fix, moment = verdict.fix, desk.moment
        self.strip.offer(
            fix.label if fix else None,
            (lambda: desk.runs.apply(moment.run, fix)) if fix and moment else None,
        )
        # Two lines keep the plots still as verdicts change, unless a lesson needs the room.
        self.strip.setMinimumHeight(0 if desk.lesson else 2 * self.fontMetrics().height() + 12)
        count = len(desk.notes)
        self._notes.setText(str(say_count("{count} note", "{count} notes", count)))
        self._notes.setVisible(count > 0)


class LessonBanner(Banner):
    def __init__(self, state: State) -> None:
        close = icon_button("close", _("Close the lesson"), lambda: state.look(lesson=None))
        super().__init__(state, close)
        self.hide()

    def sync(self) -> None:
        self.setVisible(bool(self.state.desk and self.desk.lesson))
        super().sync()

    def inputs(self) -> tuple[object, ...]:
        return (self.desk.lesson,)

    def refresh(self) -> None:
        if lesson := self.desk.lesson:
            self.strip.tell(Tone.NEUTRAL, f"{lesson.title}.", lesson.text, "school-outline")


class NoticeBanner(Banner):
    def __init__(self, state: State) -> None:
        super().__init__(state, icon_button("close", _("Dismiss"), lambda: state.tell(None)))
        self._expiry = QTimer(self, singleShot=True, interval=_GOOD_NEWS_MS)
        self._expiry.timeout.connect(self._expire)
        self.hide()

    def sync(self) -> None:
        self.setVisible(self.state.notice is not None)
        super().sync()

    def inputs(self) -> tuple[object, ...]:
        return (self.state.notice,)

    def refresh(self) -> None:
        if notice := self.state.notice:
            self.strip.tell(notice.tone, "", notice.message)
            self.strip.offer(notice.button, notice.action)
            if notice.details:
                copy = QApplication.clipboard().setText
                self.strip.offer(say("Copy the details"), lambda: copy(notice.details))
            self._expiry.start()

    def _expire(self) -> None:
        if self.state.notice and self.state.notice.tone is Tone.GOOD:
            self.state.tell(None)
