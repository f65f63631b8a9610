"""The list of models on the Choose page: a button to search, then a card for each model."""

from collections.abc import Callable
from itertools import zip_longest
from math import inf

from PySide6.QtWidgets import QFrame, QProgressBar

from explorer.gui.controls.layouts import STRETCH, column, grow_to, holding, row, scrolling
from explorer.gui.controls.widgets import (
    button,
    keyboard_focus_only,
    label,
    narrowable,
    paragraph,
    with_role,
)
from explorer.gui.model.parts import AdviceRow
from explorer.gui.view import Driver, View
from explorer.messages import _, format_number, say, shortened
from explorer.session.pages import models as page

_FIGURE_LETTERS, _BUTTON_LETTERS = 36, 14


class ModelCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._act: Callable[[], object] | None = None
        self.title, self.changes = label(role="title"), paragraph()
        self.error, self.detail = label(role="title"), narrowable(label(role="caption"))
        self.standing = label(role="caption", wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.button = keyboard_focus_only(button("", lambda: self._act and self._act()))
        figures = holding(column(self.error, self.bar, self.standing, STRETCH, gap=2))
        letter = self.fontMetrics().averageCharWidth()
        figures.setFixedWidth(_FIGURE_LETTERS * letter)
        self.button.setMinimumWidth(_BUTTON_LETTERS * letter)
        words = column(row(self.title, self.detail, grow=self.detail), self.changes, STRETCH, gap=1)
        end = column(self.button, STRETCH)
        self.setLayout(row(words, figures, end, margin=(8, 5, 8, 5), gap=16, grow=words))

    def show_line(self, line: page.ModelLine | None, worst: float = 0.0) -> None:
        """Show a model, with a bar for its share of the worst error."""
        self._act = line.use if line else None
        self.setVisible(line is not None)
        if line:
            with_role(self, "card" if line.use else "chosen")
            error = str(
                say(
                    "validated {score} {error}",
                    score=line.score,
                    error=format_number(line.error, 5),
                )
            )
            self.title.setText(shortened(line.title))
            self.detail.setText(str(line.size))
            self.changes.setText(line.description)
            self.error.setText(error)
            self.standing.setText(str(line.standing))
            self.bar.setVisible(line.comparable)
            share = (line.error or 0) / worst if line.comparable and 0 < worst < inf else 0
            self.bar.setValue(round(100 * share))
            self.bar.setAccessibleName(error)
            self.button.setText(_("Use this") if line.use else _("In use"))
            self.button.setEnabled(line.use is not None)
            self.button.setAccessibleDescription(f"{line.title}: {error}")


class ModelsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.status = AdviceRow(driver, page.status)
        self.caution = label(role="caption", wrap=True)
        self.lines: list[ModelCard] = []
        self._list = column(gap=4)
        found = column(self._list, self.caution, margin=6, gap=6)
        found.addStretch(1)  # else the lines share the spare room
        self.setLayout(column(self.status, scrolling(found), gap=0))

    def inputs(self) -> tuple[object, ...]:
        return page.comparison_on_show(self.study), page.findings_on_show(self.study), self._coming

    @property
    def _coming(self) -> bool:
        return self.study.preparation.pending or self.study.derived(page.COMPARISON).pending

    def refresh(self) -> None:
        study, found = self.study, page.lines(self.study)
        with_role(self.status.button, "" if page.findings_on_show(study) else "ready")
        if not found and self._coming:
            return  # the list stays until the next one comes
        self.caution.setText(str(page.caution(study)) if found[1:] else "")
        grow_to(len(found), self.lines, ModelCard, self._list)
        worst = max((line.error or 0 for line in found if line.comparable), default=0)
        for each, line in zip_longest(self.lines, found):
            each.show_line(line, worst)

    def release(self) -> None:
        for each in self.lines:
            each.show_line(None)
