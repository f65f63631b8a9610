"""Banners: the verdict, notices, the bar of selected rows, and the progress of long work."""

import time
from collections.abc import Callable
from html import escape

from PySide6.QtCore import QPoint, QRect, QSize, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QFrame,
    QLabel,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QTabBar,
    QWidget,
)

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.text import FittedLabel
from explorer.gui.view import Driver, View
from explorer.messages import Message, _, say_count
from explorer.session.commands import COMMANDS, OnStudy
from explorer.session.editing.rows import chosen_lines, chosen_rows, set_excluded
from explorer.session.pages.homework import homework_verdict, is_checking
from explorer.session.pages.verdict import apply_fix, headline, headline_figures
from explorer.study.explain.verdict import Tone

_ICONS = {
    Tone.NEUTRAL: "information-outline",
    Tone.GOOD: "check-circle-outline",
    Tone.WARNING: "alert-outline",
    Tone.BAD: "close-octagon-outline",
}
_GOOD_NEWS_MS = 8_000
_VERDICT_LINES = 2.6  # room for three in smaller type
_NOTICE_LETTERS, _FIGURE_LETTERS = 90, 13
_RISE = 46  # pixels: clear of the timeline
_CONTROLS = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QTabBar


class Strip(QFrame):
    """An icon, a sentence, and perhaps a button that acts on it."""

    def __init__(self, text: QLabel | FittedLabel, *extras: QWidget) -> None:
        super().__init__()
        self._icon, self.text = ui.label(), text
        self._action: Callable[[], object] | None = None
        self.button: QPushButton = ui.button("", lambda: self._action and self._action())
        self.button.hide()
        layout = ui.row(self._icon, text, self.button, *extras, margin=(10, 2, 8, 2), grow=text)
        self.setLayout(layout)

    def tell(self, tone: Tone, headline: object, detail: object = "") -> None:
        if self.property("role") != tone.value:
            ui.with_role(self, tone.value)
            self._icon.setPixmap(theme.icon(_ICONS[tone], tone.value).pixmap(22))
        html = f"<b>{escape(str(headline))}</b> {escape(str(detail))}"
        plain = f"{headline} {detail}"
        if isinstance(self.text, FittedLabel):
            self.text.show_html(html, plain)
        else:
            self.text.setText(html)
        self.setAccessibleName(plain)

    def offer(self, text: Message | None, action: Callable[[], object] | None) -> None:
        self._action = action
        ui.show_text(self.button, text)


class VerdictBanner(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.figures = ui.label(role="figures")
        tip = _("What you should know about these rows and columns")
        self._notes = ui.link("", lambda: self.study.show_table(), tip)
        self.other = ui.button("", lambda: apply_fix(self.study, other=True))
        self.strip = Strip(FittedLabel(_VERDICT_LINES), self.other, self._notes, self.figures)
        self.strip.setFixedHeight(self.strip.text.height() + 7)
        self.figures.setFixedHeight(self.strip.text.height())  # so new ones ask for no layout
        self.setLayout(ui.row(self.strip))

    def inputs(self) -> tuple[object, ...]:
        study = self.study
        run = study.moment and study.moment.run
        # The verdict is of a run's end, wherever the timeline stands.
        progress = run and (run.outcome or (study.figures, round(100 * run.descent.share_of_epoch)))
        chosen = study.document, study.preparation.preview, study.obstacle, study.view.lesson
        if is_checking(study):
            return (homework_verdict(study),)
        return *chosen, study.playback.playing, run, progress, study.view.workspace

    def sync(self) -> None:
        # A hand's J follows at once, but an outlook is slow.
        self.skips_frames = bool(self.session.study and not self.study.hand)
        super().sync()

    def refresh(self) -> None:
        verdict, figures = headline(self.study), headline_figures(self.study)
        ui.show_text(self.figures, "\n".join(figures))
        names = (self.figures.fontMetrics().horizontalAdvance(f.split("=")[0]) for f in figures)
        digits = ui.digits(self.figures, _FIGURE_LETTERS)
        self.figures.setFixedWidth(max(names, default=0) + digits)  # new digits move nothing
        self.strip.offer(verdict.fix.label if verdict.fix else None, lambda: apply_fix(self.study))
        ui.show_text(self.other, verdict.other and verdict.other.label)
        self.strip.tell(verdict.tone, verdict.headline, verdict.detail or "")
        count = len(self.study.notes)
        ui.show_text(self._notes, count and say_count("{count} note", "{count} notes", count))


class Floating(View):
    """A view that floats over the page, and so moves nothing when it comes or goes."""

    def __init__(self, driver: Driver, page: QWidget, shown_when: OnStudy | None = None) -> None:
        super().__init__(driver, shown_when)
        self._page = page
        self.setParent(page)
        self.hide()

    def inputs(self) -> tuple[object, ...]:
        return self._page.size(), self._controls()

    def place(self, width: int, height: int) -> None:
        """Take the lowest place where it covers no control, from the right, or else the fewest."""
        room, controls = self._page.rect().adjusted(16, 0, -16, -_RISE), self._controls()
        lefts = room.right() - width, room.center().x() - width // 2, room.left()
        tops = [*range(room.bottom() - height, 0, -_RISE // 2), 0]
        places = (QRect(left, top, width, height) for top in tops for left in lefts)
        self.setGeometry(min(places, key=lambda place: sum(map(place.intersects, controls))))
        self.raise_()

    def _controls(self) -> list[QRect]:
        page = self._page
        found = (each for kind in _CONTROLS for each in page.findChildren(kind))
        return [
            QRect(each.mapTo(page, QPoint()), each.size())
            for each in found
            if each.isVisible() and not self.isAncestorOf(each)
        ]


class NoticeBanner(Floating):
    def __init__(self, driver: Driver, page: QWidget) -> None:
        super().__init__(driver, page)
        dismiss = ui.icon_button("close", _("Dismiss"), lambda: self.session.tell(None))
        self.strip = Strip(ui.paragraph(rich=True), dismiss)
        self.strip.text.setContentsMargins(0, 4, 0, 4)
        self.setLayout(ui.row(self.strip))
        self._timed: object = None
        self._expiry = QTimer(self, singleShot=True, interval=_GOOD_NEWS_MS)
        self._expiry.timeout.connect(self._expire)
        self.sync()

    def sync(self) -> None:
        self.setVisible(self.session.notice is not None)
        super().sync()

    def inputs(self) -> tuple[object, ...]:
        return self.session.notice, *super().inputs()

    def release(self) -> None:
        self._timed = None
        self.strip.offer(None, None)  # a notice's action may hold a run

    def refresh(self) -> None:
        if notice := self.session.notice:
            self.strip.tell(notice.tone, "", notice.message)
            self.strip.offer(notice.button, notice.action)
            if notice is not self._timed:
                self._timed = notice
                self._expiry.start()
            room = self._page.rect()
            width = min(room.width() - 40, self.fontMetrics().averageCharWidth() * _NOTICE_LETTERS)
            self.place(width, min(room.height() // 2, self.strip.heightForWidth(width)))

    def _expire(self) -> None:
        if self.session.notice and self.session.notice.tone is Tone.GOOD:
            self.session.tell(None)


class ChosenRowsBar(Floating):
    def __init__(self, driver: Driver, page: QWidget) -> None:
        super().__init__(driver, page, chosen_rows)
        self.title = ui.label()
        tip = ui.with_keys(_("Leave these rows out of the fit"), COMMANDS["exclude_rows"].keys)
        self.exclude = ui.button(
            _("Exclude"), lambda: set_excluded(self.study, True), tip, "primary"
        )
        tip = ui.with_keys(_("Bring these rows back into the fit"), COMMANDS["restore_rows"].keys)
        self.restore = ui.button(_("Restore"), lambda: set_excluded(self.study, False), tip)
        close = ui.icon_button("close", _("Select none"), lambda: self.study.select_rows())
        buttons = map(ui.keyboard_focus_only, (self.exclude, self.restore, close))
        ui.with_role(self, "neutral").setLayout(ui.row(self.title, *buttons, margin=(12, 5, 6, 5)))

    def inputs(self) -> tuple[object, ...]:
        return chosen_rows(self.study), self.study.document.selection, *super().inputs()

    def refresh(self) -> None:
        count = len(chosen_rows(self.study))
        self.title.setText(str(say_count("{count} row selected", "{count} rows selected", count)))
        self.exclude.setVisible(len(chosen_lines(self.study, excluded=False)) > 0)
        self.restore.setVisible(len(chosen_lines(self.study, excluded=True)) > 0)
        self.place(self.sizeHint().width(), self.sizeHint().height())


_QUIET_SECONDS = 0.3  # quicker work would only flash the bar


class JobProgress(View):
    """The progress bar of long work. It keeps its room while empty, so that nothing moves."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._name, self._bar = ui.label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setFixedWidth(160)
        cancel = ui.icon_button("close-circle-outline", _("Cancel (Esc)"), self._cancel)
        self._content = ui.holding(ui.row(self._name, self._bar, cancel))
        self.setLayout(ui.row(ui.STRETCH, self._content))
        cancel.setFixedHeight(height := self.fontMetrics().height() + 6)
        self.setFixedSize(420, height)
        self.setContentsMargins(0, 0, 10, 0)

    def sizeHint(self) -> QSize:
        """The fixed size. The menu bar would place an empty corner widget off the screen."""
        return self.size()

    def inputs(self) -> tuple[object, ...]:
        job = self.session.jobs.watched
        late = job and time.monotonic() - job.started > _QUIET_SECONDS
        return (job.label, round(100 * job.share)) if job and late else ()

    def refresh(self) -> None:
        job = self.session.jobs.watched
        self._content.setVisible(bool(self.inputs()))
        if job:
            self._name.setText(f"{job.label}…")
            self._bar.setValue(round(100 * job.share))

    def _cancel(self) -> None:
        if job := self.session.jobs.watched:
            job.cancel()
