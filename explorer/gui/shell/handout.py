"""A study's title and instructions, to read or to write, and the student's name and answer."""

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy

from explorer.gui.controls.layouts import column, row
from explorer.gui.controls.widgets import (
    button,
    check_box,
    described,
    icon_button,
    label,
    with_role,
)
from explorer.gui.view import Driver, View
from explorer.messages import UserError, _
from explorer.session.core import edits
from explorer.session.study import OpenStudy
from explorer.study.handout import TITLE_LETTERS

_LINES = 10  # of instructions; more of them scroll


def _is_wanted(study: OpenStudy) -> object:
    view = study.view
    return (view.writing or study.document.handout) and not (view.lesson or view.presenting)


class HandoutCard(View):
    """A card with the study's title and instructions. An open lesson takes its place."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _is_wanted)
        with_role(self, "card")
        self.heading = label(role="title", wrap=True)
        self.title, self.student = map(self._line, (_("Title"), _("Your name")))
        self.instructions, self.answer = map(self._box, (_("Instructions"), _("Your answer")))
        self.instructions.setPlaceholderText(_("What should the student do, and look for?"))
        self.instructions.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.answer.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        tip = _("The exact answer, the forecast, the limit of α and the verdict's advice")
        self.hides = check_box(_("Hide the app's answers"), tip, lambda on: self._write())
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._was_writing = False
        self.edit = icon_button("pencil-outline", _("Edit the title and instructions"), self._flip)
        self.done = button(_("Done"), self._flip)
        top = row(
            self.heading, self.title, self.edit, margin=(4, 0, 0, 0), gap=2, grow=self.heading
        )
        rest = self.instructions, self.hides, self.done, self.student, self.answer
        self.setLayout(column(top, *rest, margin=4, gap=3))

    def _line(self, name: str) -> QLineEdit:
        made = described(QLineEdit(maxLength=TITLE_LETTERS, placeholderText=name), name)
        made.textEdited.connect(self._write)
        return made

    def _box(self, name: str) -> QPlainTextEdit:
        made = described(QPlainTextEdit(tabChangesFocus=True, placeholderText=name), name)
        made.textChanged.connect(self._write)
        return with_role(made, "writing")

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
        for line, text in (self.title, handout.title), (self.student, handout.student):
            if line.text() != text:
                line.setText(text)
        for box, text in (self.instructions, handout.instructions), (self.answer, handout.answer):
            if box.toPlainText() != text:
                with QSignalBlocker(box):
                    box.setPlainText(text)
        with_role(self.instructions, "writing" if writing else "").setReadOnly(not writing)
        self.instructions.setVisible(writing or bool(handout.instructions))
        self._fit()

    def _fit(self) -> None:
        """Size the box to its text, or to its full height while it is being written."""
        box = self.instructions
        lines = box.document().size().height() if box.isReadOnly() else _LINES  # Qt counts lines
        box.setFixedHeight(round((min(lines, _LINES) + 1) * self.fontMetrics().lineSpacing()))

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
