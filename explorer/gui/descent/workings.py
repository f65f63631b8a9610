"""The arithmetic in words: one update worked through, and a student's own numbers checked."""

from html import escape
from itertools import count

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.text import RichText, grid_html, muted
from explorer.gui.view import Driver, View
from explorer.messages import Message, _, say
from explorer.session.pages.homework import checked
from explorer.study.explain.steps import Step, steps
from explorer.study.run import Moment


class StepsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.page = RichText(_("Steps"))
        self.setLayout(ui.row(self.page))

    def inputs(self) -> tuple[object, ...]:
        return (self.study.figures,)

    def refresh(self) -> None:
        moment = self.study.drawn
        worked = [muted(_heading(moment)), *map(_html, count(1), steps(moment))] if moment else []
        self.page.show_html("".join(worked))


def _heading(moment: Moment) -> Message:
    if moment.run.plan.rule.updates_per_epoch == 1:
        return say("From epoch {epoch} to epoch {next}", epoch=moment.epoch, next=moment.epoch + 1)
    return say(
        "Update {update} of epoch {epoch}. It uses only its own rows, and b counts them.",
        update=moment.update + 1,
        epoch=moment.epoch + 1,
    )


def _html(number: int, step: Step) -> str:
    accent = theme.current()["accent"]
    working = escape(step.working).replace("\n", "<br>")
    return (
        f'<p style="margin: 8px 0 2px"><b>{number}. {escape(str(step.title))}</b><br>'
        f'<span style="color: {accent}; white-space: pre-wrap">{escape(step.formula)}</span>'
        f"{'<br>' if working else ''}{working}</p>{grid_html(step.grid) if step.grid else ''}"
    )


class HomeworkPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        name = _("What your program printed")
        self.box = ui.described(QPlainTextEdit(tabChangesFocus=True), name)
        self.box.setPlaceholderText(_("Iteration 0: Cost 6.74\nIteration 50: Cost 5.66"))
        self.box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.box.setAcceptDrops(False)  # a file is the window's to take
        self.box.textChanged.connect(self._send)
        self.formulas, self._text = ui.paragraph(role="title"), ""
        self.setLayout(ui.column(ui.with_role(self.box, "writing"), self.formulas, margin=4))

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
