"""The cards above the side panel: an open lesson, or a study's title and instructions."""

import textwrap

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSizePolicy,
    QStackedWidget,
)

from explorer.gui.controls import ui
from explorer.gui.controls.fields import Segments
from explorer.gui.preferences import Preferences
from explorer.gui.view import Driver, View
from explorer.messages import UserError, _
from explorer.session.core import edits
from explorer.session.pages import lessons
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.handout import TITLE_LETTERS
from explorer.study.lessons import LESSONS
from explorer.study.lessons.base import STAGE_TITLES, Attempt, Feedback, Lesson, Stage

OWN_TABLE = "lessons/own table"
_LESSON_LINES = 17.5  # its height
_MOST_SHARE = 0.45  # of the window's height
_MOST_OPTIONS = max(len(lesson.options) for lesson in LESSONS)
_INSTRUCTION_LINES = 10  # of instructions; more of them scroll


def take(session: Session, lesson: Lesson) -> None:
    """Begin a lesson: on the open table if the user has asked for that, else on its sample."""
    own = Preferences().text(OWN_TABLE) and session.study
    (lessons.take_on_open_table if own else lessons.take_lesson)(session, lesson)


class LessonCard(View):
    """The card of an open lesson. It has one size, so that its three stages move nothing."""

    begun = Signal()  # once the side panel has made room for it

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, lambda study: study.view.lesson)
        ui.with_role(self, "card")
        self._goal_shown: object = None
        self.title = ui.narrowable(ui.label(role="title"))
        close = ui.icon_button("close", _("Close the lesson"), lambda: self.study.look(lesson=None))
        self.stages = Segments(STAGE_TITLES, lambda to: lessons.go_to_stage(self.study, to), "step")
        for tab in self.stages.buttons.values():
            ui.narrowable(tab)
        self.question, self.goal = ui.label(wrap=True), ui.label(wrap=True)
        self.feedback = ui.label(role="unmet", wrap=True)
        self.feedback.setMargin(4)
        self.judgement, self.why = ui.label(role="title", wrap=True), ui.label(wrap=True)
        self.options = [ui.narrowable(QRadioButton()) for _each in range(_MOST_OPTIONS)]
        self._group = QButtonGroup(self)
        for index, option in enumerate(self.options):
            self._group.addButton(option, index)
        self._group.idClicked.connect(lambda index: lessons.predict(self.study, index))
        self._pages = QStackedWidget()
        asked = self.question, *self.options
        for parts in asked, (self.goal, self.feedback), (self.judgement, self.why):
            page = ui.scrolling(ui.column(*parts, ui.STRETCH, gap=5))
            self._pages.addWidget(ui.keyboard_focus_only(page))
        tip = _("Play runs that show it")
        self.show_me = ui.button(_("Show me"), lambda: lessons.demonstrate(self.study), tip)
        self.onward = ui.keyboard_focus_only(ui.button("", self._go_on))
        ui.keyboard_focus_only(self.show_me)
        top = ui.row(self.title, close, gap=0)
        bottom = ui.row(self.show_me, ui.STRETCH, self.onward)
        layout = ui.column(top, self.stages, self._pages, bottom, margin=(8, 3, 6, 6), gap=5)
        self.setLayout(layout)

    def inputs(self) -> tuple[object, ...]:
        study, attempt = self.study, self.study.view.lesson
        work = attempt and lessons.work_done(study, attempt)
        return attempt, work, study.preparation.pending, self.window().height(), self.width()

    def refresh(self) -> None:
        if (attempt := self.study.view.lesson) is None:
            return
        lesson, stage = attempt.lesson, attempt.stage
        most = _MOST_SHARE * self.window().height()
        tall = min(_LESSON_LINES * self.fontMetrics().height(), most)
        if not self.study.view.presenting:  # there it has the side to itself
            self.setFixedHeight(round(tall))
        if attempt.goal is not self._goal_shown:
            self._goal_shown = attempt.goal
            QTimer.singleShot(50, self, self.begun.emit)
        self.title.setText("" if self.study.view.presenting else str(lesson.title))
        self.title.setToolTip(ui.tooltip(lesson.title))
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
        texts, digit = attempt.lesson.options, ui.digits(self)
        letters = max(20, self.width() // digit - 3)
        self.question.setText(str(attempt.lesson.question))
        self._group.setExclusive(False)  # or the last lesson's answer could not be cleared
        for index, option in enumerate(self.options):
            text = texts[index] if index < len(texts) else ""
            option.setText(ui.literal(textwrap.fill(str(text), letters)))
            option.setVisible(bool(text))
            option.setChecked(index == attempt.prediction)
            option.setEnabled(not attempt.revealed)
        self._group.setExclusive(True)

    def _show_feedback(self, attempt: Attempt, feedback: Feedback) -> None:
        if feedback.met and not Preferences().text(key := f"lessons/{attempt.lesson.name}"):
            Preferences().set(key, "done")
        done = _("✔ Done.") + " " if feedback.met else ""
        ui.with_role(self.feedback, "met" if feedback.met else "unmet")
        self.feedback.setText(_glued(f"{done}{feedback.message}"))
        self.stages.buttons[Stage.TRY].setText("✔ " * feedback.met + str(STAGE_TITLES[Stage.TRY]))
        ready = attempt.prediction is not None, feedback.met, False
        ui.with_role(self.onward, "ready" if ready[attempt.stage] else "")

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


def _has_handout(study: OpenStudy) -> object:
    view = study.view
    return (view.writing or study.document.handout) and not (view.lesson or view.presenting)


class HandoutCard(View):
    """A card with the study's title and instructions. An open lesson takes its place."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _has_handout)
        ui.with_role(self, "card")
        self.heading = ui.label(role="title", wrap=True)
        self.title, self.student = map(self._line, (_("Title"), _("Your name")))
        self.instructions, self.answer = map(self._box, (_("Instructions"), _("Your answer")))
        self.instructions.setPlaceholderText(_("What should the student do, and look for?"))
        self.instructions.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.answer.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        tip = _("The exact answer, the forecast, the limit of α and the verdict's advice")
        self.hides = ui.check_box(_("Hide the app's answers"), tip, lambda on: self._write())
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._was_writing = False
        name = _("Edit the title and instructions")
        self.edit = ui.icon_button("pencil-outline", name, self._flip)
        self.done = ui.button(_("Done"), self._flip)
        titles = self.heading, self.title, self.edit
        top = ui.row(*titles, margin=(4, 0, 0, 0), gap=2, grow=self.heading)
        rest = self.instructions, self.hides, self.done, self.student, self.answer
        self.setLayout(ui.column(top, *rest, margin=4, gap=3))

    def _line(self, name: str) -> QLineEdit:
        made = ui.described(QLineEdit(maxLength=TITLE_LETTERS, placeholderText=name), name)
        made.textEdited.connect(self._write)
        return made

    def _box(self, name: str) -> QPlainTextEdit:
        made = ui.described(QPlainTextEdit(tabChangesFocus=True, placeholderText=name), name)
        made.textChanged.connect(self._write)
        return ui.with_role(made, "writing")

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.handout, self.study.view.writing

    def refresh(self) -> None:
        handout, writing = self.study.document.handout, self.study.view.writing
        if writing and not self._was_writing:  # once the menu has handed the focus back
            QTimer.singleShot(0, self, self.title.setFocus)
        self._was_writing = writing
        for part in (self.title, self.hides, self.done):
            part.setVisible(writing)
        for other in (self.heading, self.edit, self.student, self.answer):
            other.setVisible(not writing)
        self.heading.setText(handout.title or _("Instructions"))
        self.hides.setChecked(handout.hides_answers)
        ui.keep_text(self.title, handout.title)
        ui.keep_text(self.student, handout.student)
        for box, text in (self.instructions, handout.instructions), (self.answer, handout.answer):
            if box.toPlainText() != text:
                with QSignalBlocker(box):
                    box.setPlainText(text)
        ui.with_role(self.instructions, "writing" if writing else "").setReadOnly(not writing)
        self.instructions.setVisible(writing or bool(handout.instructions))
        self._fit()

    def _fit(self) -> None:
        """Size the box to its text, or to its full height while it is being written."""
        box, lines = self.instructions, _INSTRUCTION_LINES
        if box.isReadOnly():
            lines = min(lines, round(box.document().size().height()))  # Qt counts it in lines
        box.setFixedHeight((lines + 1) * self.fontMetrics().lineSpacing())

    def _write(self) -> None:
        task = self.title.text(), self.instructions.toPlainText(), self.hides.isChecked()
        reply = self.student.text(), self.answer.toPlainText()
        try:
            self.study.edit(edits.write_handout, *task, *reply, gesture="handout")
        except UserError as error:
            self.session.fail(error)
            self.refresh()

    def _flip(self) -> None:
        self._was_writing = False
        self.study.end_gesture()
        self.study.look(writing=not self.study.view.writing)
