"""The title and instructions of a study, to read or to write."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy

from explorer.gui.controls.layouts import column, row
from explorer.gui.controls.widgets import button, described, icon_button, label, with_role
from explorer.gui.view import Driver, View
from explorer.messages import UserError, _
from explorer.session.core import edits
from explorer.session.study import OpenStudy
from explorer.study.handout import TITLE_LETTERS

_LINES = 10  # of instructions; more of them scroll


def _is_wanted(study: OpenStudy) -> object:
    return (study.view.writing or study.document.handout) and not study.view.lesson


class HandoutCard(View):
    """A card with the study's title and instructions. An open lesson takes its place."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _is_wanted)
        with_role(self, "card")
        self.heading = label(role="title", wrap=True)
        self.title = described(QLineEdit(maxLength=TITLE_LETTERS), _("Title"))
        self.title.setPlaceholderText(_("Title"))
        self.title.textEdited.connect(self._write)
        self.instructions = described(QPlainTextEdit(tabChangesFocus=True), _("Instructions"))
        self.instructions.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.instructions.textChanged.connect(self._write)
        self.title.hide()
        self.edit = icon_button("pencil-outline", _("Edit the title and instructions"), self._flip)
        self.done = button(_("Done"), self._flip)
        top = row(
            self.heading, self.title, self.edit, margin=(4, 0, 0, 0), gap=2, grow=self.heading
        )
        self.setLayout(column(top, self.instructions, self.done, margin=4, gap=3))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.handout, self.study.view.writing

    def refresh(self) -> None:
        handout, writing = self.study.document.handout, self.study.view.writing
        begun = writing and self.title.isHidden()
        for part in (self.title, self.done):
            part.setVisible(writing)
        for other in (self.heading, self.edit):
            other.setVisible(not writing)
        self.heading.setText(handout.title or _("Instructions"))
        if self.title.text() != handout.title:
            self.title.setText(handout.title)
        if self.instructions.toPlainText() != handout.instructions:
            with QSignalBlocker(self.instructions):
                self.instructions.setPlainText(handout.instructions)
        with_role(self.instructions, "writing" if writing else "").setReadOnly(not writing)
        self.instructions.setPlaceholderText(_("What should the student do, and look for?"))
        self.instructions.setVisible(writing or bool(handout.instructions))
        self._fit()
        if begun:
            self.title.setFocus(Qt.FocusReason.OtherFocusReason)

    def _fit(self) -> None:
        """Size the box to its text, or to its full height while it is being written."""
        box = self.instructions
        lines = box.document().size().height() if box.isReadOnly() else _LINES  # Qt counts lines
        box.setFixedHeight(round((min(lines, _LINES) + 1) * self.fontMetrics().lineSpacing()))

    def _write(self) -> None:
        texts = self.title.text(), self.instructions.toPlainText()
        try:
            self.study.edit(edits.write_handout, *texts, gesture="handout")
        except UserError as error:
            self.session.fail(error)
            self.refresh()

    def _flip(self) -> None:
        self.study.end_gesture()
        self.study.look(writing=not self.study.view.writing)
