"""The Improve page: a button to search, then a card for each model that was found."""

from collections.abc import Callable
from itertools import zip_longest

from PySide6.QtWidgets import QFrame, QProgressBar

from explorer.gui.controls.layouts import STRETCH, column, grow_to, holding, row, scrolling
from explorer.gui.controls.widgets import (
    button,
    keyboard_focus_only,
    label,
    paragraph,
    tooltip,
    with_role,
)
from explorer.gui.model.parts import AdviceRow
from explorer.gui.view import Driver, View
from explorer.session.pages import improve as page

_FIGURE_LETTERS, _BUTTON_LETTERS = 30, 14


class CandidateCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._act: Callable[[], object] | None = None
        self.title, self.changes = label(role="title"), paragraph()
        self.error, self.detail = label(role="title"), label(role="caption")
        self.bar = QProgressBar(textVisible=False)
        self.button = keyboard_focus_only(button("", lambda: self._act and self._act()))
        figures = holding(column(self.error, self.bar, STRETCH, gap=4))
        letter = self.fontMetrics().averageCharWidth()
        figures.setFixedWidth(_FIGURE_LETTERS * letter)
        self.button.setMinimumWidth(_BUTTON_LETTERS * letter)
        words = column(row(self.title, self.detail, STRETCH), self.changes, STRETCH, gap=1)
        end = column(self.button, STRETCH)
        self.setLayout(row(words, figures, end, margin=(8, 5, 8, 5), gap=16, grow=words))

    def show_line(self, line: page.CandidateLine | None) -> None:
        self._act = line.advice.act if line else None
        self.setVisible(line is not None)
        if line:
            with_role(self, "card" if line.advice.act else "chosen")
            self.title.setText(str(line.title))
            self.detail.setText(str(line.detail))
            self.changes.setText("\n".join(f"• {change}" for change in line.changes))
            self.changes.setVisible(bool(line.changes))
            self.error.setText(str(line.error))
            self.bar.setValue(round(100 * line.share))
            self.bar.setAccessibleName(str(line.error))
            self.button.setText(str(line.advice.button))
            self.button.setEnabled(line.advice.act is not None)
            self.button.setToolTip(tooltip(line.advice.tip) if line.advice.tip else "")
            self.button.setAccessibleDescription(f"{line.title}: {line.error}")


class ImprovePanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.status = AdviceRow()
        self.caution = label(role="caption", wrap=True)
        self.lines: list[CandidateCard] = []
        self._list = column(gap=4)
        found = column(self._list, self.caution, gap=6)
        found.addStretch(1)  # else the lines share the spare room
        self.setLayout(column(self.status, scrolling(found), margin=6, gap=6))

    def inputs(self) -> tuple[object, ...]:
        advice = page.status(self.study)
        run = self.study.drawn and self.study.drawn.run
        return run, advice and advice.sentence, self.study.derived(page.SEARCH).value

    def refresh(self) -> None:
        found, words = page.lines(self.study), page.caution(self.study)
        self.status.show_advice(page.status(self.study))
        with_role(self.status.button, "" if found else "ready")
        self.caution.setText(str(words or ""))
        grow_to(len(found), self.lines, CandidateCard, self._list)
        for each, line in zip_longest(self.lines, found):
            each.show_line(line)

    def release(self) -> None:
        self.status.show_advice(None)
        for each in self.lines:
            each.show_line(None)
