"""Check my numbers: a box for what a program printed, and the formulas that it gets wrong."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit

from explorer.gui.controls.layouts import column
from explorer.gui.controls.widgets import described, paragraph, with_role
from explorer.gui.view import Driver, View
from explorer.messages import _
from explorer.session.pages.homework import checked


class HomeworkPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.box = described(QPlainTextEdit(tabChangesFocus=True), _("What your program printed"))
        self.box.setPlaceholderText(_("Iteration 0: Cost 6.74\nIteration 50: Cost 5.66"))
        self.box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.box.setAcceptDrops(False)  # a file is the window's to take
        self.box.textChanged.connect(self._send)
        self.formulas, self._text = with_role(paragraph(), "title"), ""
        self.setLayout(column(with_role(self.box, "writing"), self.formulas, margin=4))

    def inputs(self) -> tuple[object, ...]:
        return self.study.view.printed, checked(self.study)

    def refresh(self) -> None:
        if self._text != self.study.view.printed:
            self._text = self.study.view.printed
            with QSignalBlocker(self.box):
                self.box.setPlainText(self._text)
        if not self._text:
            self.box.setFocus()
        formulas = result[0].formulas if (result := checked(self.study)) else []
        self.formulas.setText("\n".join([_("It should be:"), *formulas]) if formulas else "")

    def _send(self) -> None:
        self._text = self.box.toPlainText()
        self.study.look(printed=self._text)
