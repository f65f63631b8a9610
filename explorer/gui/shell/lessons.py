"""The card of an open lesson. It has one size, so that its three stages move nothing."""

import textwrap

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QStackedWidget

from explorer.gui.controls.choices import Segments
from explorer.gui.controls.layouts import STRETCH, column, row, scrolling
from explorer.gui.controls.widgets import (
    button,
    icon_button,
    keyboard_focus_only,
    label,
    literal,
    narrowable,
    tooltip,
    with_role,
)
from explorer.gui.preferences import Preferences
from explorer.gui.view import Driver, View
from explorer.messages import _
from explorer.session.pages import lessons
from explorer.session.session import Session
from explorer.study.lessons import LESSONS
from explorer.study.lessons.base import STAGE_TITLES, Attempt, Feedback, Lesson, Stage

OWN_TABLE = "lessons/own table"
_LINES = 17.5  # its height
_MOST_SHARE = 0.45  # of the window's height
_MOST_OPTIONS = max(len(lesson.options) for lesson in LESSONS)


def take(session: Session, lesson: Lesson) -> None:
    """On the open table if the user has asked for that, and else on the lesson's sample."""
    own = Preferences().text(OWN_TABLE) and session.study
    (lessons.take_on_open_table if own else lessons.take_lesson)(session, lesson)


class LessonCard(View):
    begun = Signal()  # once the side panel has made room for it

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, lambda study: study.view.lesson)
        with_role(self, "card")
        self._goal_shown: object = None
        self.title = narrowable(label(role="title"))
        close = icon_button("close", _("Close the lesson"), lambda: self.study.look(lesson=None))
        self.stages = Segments(STAGE_TITLES, lambda to: lessons.go_to_stage(self.study, to), "step")
        for tab in self.stages.buttons.values():
            narrowable(tab)
        self.question, self.goal = label(wrap=True), label(wrap=True)
        self.feedback = label(role="unmet", wrap=True)
        self.feedback.setMargin(4)
        self.judgement, self.why = label(role="title", wrap=True), label(wrap=True)
        self.options = [narrowable(QRadioButton()) for _each in range(_MOST_OPTIONS)]
        self._group = QButtonGroup(self)
        for index, option in enumerate(self.options):
            self._group.addButton(option, index)
        self._group.idClicked.connect(lambda index: lessons.predict(self.study, index))
        self._pages = QStackedWidget()
        asked = self.question, *self.options
        for parts in asked, (self.goal, self.feedback), (self.judgement, self.why):
            self._pages.addWidget(keyboard_focus_only(scrolling(column(*parts, STRETCH, gap=5))))
        tip = _("Play runs that show it")
        self.show_me = button(_("Show me"), lambda: lessons.demonstrate(self.study), tip)
        self.onward = button("", self._go_on)
        top = row(self.title, close, gap=0)
        bottom = row(keyboard_focus_only(self.show_me), STRETCH, keyboard_focus_only(self.onward))
        layout = column(top, self.stages, self._pages, bottom, margin=(8, 3, 6, 6), gap=5)
        self.setLayout(layout)

    def inputs(self) -> tuple[object, ...]:
        study, attempt = self.study, self.study.view.lesson
        work = attempt and lessons.work_done(study, attempt)
        return attempt, work, study.preparation.pending, self.window().height(), self.width()

    def refresh(self) -> None:
        if (attempt := self.study.view.lesson) is None:
            return
        lesson, stage = attempt.lesson, attempt.stage
        tall = min(_LINES * self.fontMetrics().height(), _MOST_SHARE * self.window().height())
        if not self.study.view.presenting:  # there it has the side to itself
            self.setFixedHeight(round(tall))
        if attempt.goal is not self._goal_shown:
            self._goal_shown = attempt.goal
            QTimer.singleShot(50, self, self.begun.emit)
        self.title.setText("" if self.study.view.presenting else str(lesson.title))
        self.title.setToolTip(tooltip(lesson.title))
        self._pages.setCurrentIndex(stage)
        self.stages.choose(stage)
        self.show_me.setVisible(stage is Stage.SEE_WHY)
        after = _("Finish") if lesson is LESSONS[-1] else _("Next lesson")
        self.onward.setText(after if stage is Stage.SEE_WHY else _("Next"))
        self._show_question(attempt)
        self.goal.setText(_glued(attempt.goal))
        self.judgement.setText(str(attempt.judgement))
        if not self.study.preparation.pending:  # or the words would flicker during a drag
            work = lessons.work_done(self.study, attempt)
            self._show_feedback(attempt, feedback := lesson.check(work))
            result = f"{feedback.message} " if feedback.met else ""
            self.why.setText(_glued(f"{result}{attempt.why}"))

    def _show_question(self, attempt: Attempt) -> None:
        texts, digit = attempt.lesson.options, self.fontMetrics().horizontalAdvance("0")
        letters = max(20, self.width() // digit - 3)
        self.question.setText(str(attempt.lesson.question))
        self._group.setExclusive(False)  # or the last lesson's answer could not be cleared
        for index, option in enumerate(self.options):
            text = texts[index] if index < len(texts) else ""
            option.setText(literal(textwrap.fill(str(text), letters)))
            option.setVisible(bool(text))
            option.setChecked(index == attempt.prediction)
            option.setEnabled(not attempt.revealed)
        self._group.setExclusive(True)

    def _show_feedback(self, attempt: Attempt, feedback: Feedback) -> None:
        if feedback.met and not Preferences().text(key := f"lessons/{attempt.lesson.name}"):
            Preferences().set(key, "done")
        done = _("✔ Done.") + " " if feedback.met else ""
        with_role(self.feedback, "met" if feedback.met else "unmet")
        self.feedback.setText(_glued(f"{done}{feedback.message}"))
        self.stages.buttons[Stage.TRY].setText("✔ " * feedback.met + str(STAGE_TITLES[Stage.TRY]))
        ready = attempt.prediction is not None, feedback.met, False
        with_role(self.onward, "ready" if ready[attempt.stage] else "")

    def _go_on(self) -> None:
        attempt = self.study.view.lesson
        if attempt and attempt.stage is not Stage.SEE_WHY:
            lessons.go_to_stage(self.study, Stage(attempt.stage + 1))
        elif attempt and attempt.lesson is not LESSONS[-1]:
            take(self.session, LESSONS[LESSONS.index(attempt.lesson) + 1])
        else:
            self.study.look(lesson=None)


def _glued(text: object) -> str:
    """Join each “=” to its neighbours, so that no line ends within “J = 3”."""
    return str(text).replace(" = ", "\xa0=\xa0")
