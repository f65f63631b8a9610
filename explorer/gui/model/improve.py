"""“Improve this model”: a button to search, then a line for each model that was found."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar

from explorer.gui.controls.containers import order_tabs
from explorer.gui.controls.widgets import (
    STRETCH,
    button,
    column,
    holding,
    label,
    row,
    scrolling,
    tooltip,
    with_role,
)
from explorer.gui.driver import Driver
from explorer.gui.model.advice import OfferRow
from explorer.gui.view import View
from explorer.session.pages.improve import SEARCH, Line, caution, gaps_offer, lines, status

_FIGURE_LETTERS, _BUTTON_LETTERS = 30, 14


class ModelLine(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._line: Line | None = None
        self.title, self.changes = label(role="title"), label(wrap=True)
        self.changes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.error, self.detail = label(role="title"), label(role="caption")
        self.bar = QProgressBar(textVisible=False)
        self.button = button("", self._act)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click turns it grey
        figures = holding(column(self.error, self.bar, STRETCH, gap=4))
        letter = self.fontMetrics().averageCharWidth()
        figures.setFixedWidth(_FIGURE_LETTERS * letter)
        self.button.setMinimumWidth(_BUTTON_LETTERS * letter)
        words = column(row(self.title, self.detail, STRETCH), self.changes, STRETCH, gap=1)
        layout = row(words, figures, column(self.button, STRETCH), gap=16)
        layout.setContentsMargins(8, 5, 8, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_line(self, line: Line | None) -> None:
        self._line = line
        self.setVisible(line is not None)
        if line:
            with_role(self, "card" if line.offer.act else "chosen")
            self.title.setText(str(line.title))
            self.detail.setText(str(line.detail))
            self.changes.setText("\n".join(f"• {change}" for change in line.changes))
            self.changes.setVisible(bool(line.changes))
            self.error.setText(str(line.error))
            self.bar.setValue(round(100 * line.share))
            self.bar.setAccessibleName(str(line.error))
            self.button.setText(str(line.offer.button))
            self.button.setEnabled(line.offer.act is not None)
            self.button.setToolTip(tooltip(line.offer.tip) if line.offer.tip else "")
            self.button.setAccessibleDescription(f"{line.title}: {line.error}")

    def _act(self) -> None:
        if self._line and self._line.offer.act:
            self._line.offer.act()


class ImprovePanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.status, self.gaps = OfferRow(), OfferRow()
        self.caution = label(role="caption", wrap=True)
        self.lines: list[ModelLine] = []
        self._list = column(gap=4)
        found = column(self._list, self.gaps, self.caution, gap=6)
        found.addStretch(1)  # else the lines share the spare room
        sheet = scrolling(found)
        self.setLayout(column(self.status, sheet, margin=6, gap=6))

    def inputs(self) -> tuple[object, ...]:
        offer = status(self.study)
        run = self.study.drawn and self.study.drawn.run
        return run, offer and offer.sentence, self.study.derived(SEARCH).value

    def refresh(self) -> None:
        found, words = lines(self.study), caution(self.study)
        self.status.show_offer(status(self.study))
        with_role(self.status.button, "" if found else "ready")
        self.gaps.show_offer(gaps_offer(self.study))
        self.caution.setText(str(words or ""))
        while len(self.lines) < len(found):
            self.lines.append(ModelLine())
            self._list.addWidget(self.lines[-1])
            order_tabs(self.window())
        for place, each in enumerate(self.lines):
            each.show_line(found[place] if place < len(found) else None)

    def release(self) -> None:
        for offer in (self.status, self.gaps):
            offer.show_offer(None)
        for each in self.lines:
            each.show_line(None)
