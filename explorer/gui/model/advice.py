"""A page's advice on screen: a sentence and its button."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.gui import theme
from explorer.gui.controls.layouts import column, row
from explorer.gui.controls.widgets import button, label, literal, tooltip, with_role
from explorer.gui.view import Driver, View
from explorer.session.pages.advice import Advice
from explorer.session.study import OpenStudy


class AdviceRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._advice: Advice | None = None
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = button("", lambda: self._advice and self._advice.act and self._advice.act())
        # It vanishes when clicked, and a focus that passed on would put a cursor on the plot.
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._bulb = label()
        self._bulb.setPixmap(theme.icon("lightbulb-on-outline", "accent").pixmap(20))
        layout = row(self._bulb, self.text, self.button)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_advice(self, advice: Advice | None, remedy: bool = False) -> None:
        self._advice = advice
        self.setVisible(advice is not None)
        if advice:
            self.text.setText(str(advice.sentence))
            with_role(self.text, "muted" if remedy and not advice.act else "")
            self._bulb.setVisible(remedy and advice.act is not None)
            self.button.setText(literal(advice.button or ""))
            self.button.setToolTip(tooltip(advice.tip) if advice.tip else "")
            self.button.setAccessibleDescription(str(advice.sentence))
            self.button.setVisible(advice.act is not None)


class AdviceView(View):
    def __init__(self, driver: Driver, advice: Callable[[OpenStudy], Advice], lines: int) -> None:
        super().__init__(driver)
        self._advice, self.row = advice, AdviceRow()
        self.row.setMinimumHeight(lines * self.fontMetrics().height())  # so that nothing moves
        self.setLayout(column(self.row, margin=6))

    def inputs(self) -> tuple[object, ...]:
        advice = self._advice(self.study)
        return advice.sentence, advice.button

    def refresh(self) -> None:
        self.row.show_advice(self._advice(self.study))

    def release(self) -> None:
        self.row.show_advice(None)
