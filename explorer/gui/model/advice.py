"""A page's advice on screen: a sentence and its button."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.gui import theme
from explorer.gui.controls.widgets import button, column, label, literal, row, tooltip, with_role
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.session.pages.advice import Offer
from explorer.session.study import OpenStudy


class OfferRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._offer: Offer | None = None
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = button("", lambda: self._offer and self._offer.act and self._offer.act())
        # It vanishes when clicked, and a focus that passed on would put a cursor on the plot.
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._bulb = label()
        self._bulb.setPixmap(theme.icon("lightbulb-on-outline", "accent").pixmap(20))
        layout = row(self._bulb, self.text, self.button)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_offer(self, offer: Offer | None, remedy: bool = False) -> None:
        self._offer = offer
        self.setVisible(offer is not None)
        if offer:
            self.text.setText(str(offer.sentence))
            with_role(self.text, "muted" if remedy and not offer.act else "")
            self._bulb.setVisible(remedy and offer.act is not None)
            self.button.setText(literal(offer.button or ""))
            self.button.setToolTip(tooltip(offer.tip) if offer.tip else "")
            self.button.setAccessibleDescription(str(offer.sentence))
            self.button.setVisible(offer.act is not None)


class Sentence(View):
    def __init__(self, driver: Driver, offer: Callable[[OpenStudy], Offer], lines: int) -> None:
        super().__init__(driver)
        self._offer, self.row = offer, OfferRow()
        self.row.setMinimumHeight(lines * self.fontMetrics().height())  # so that nothing moves
        self.setLayout(column(self.row, margin=6))

    def inputs(self) -> tuple[object, ...]:
        offer = self._offer(self.study)
        return offer.sentence, offer.button

    def refresh(self) -> None:
        self.row.show_offer(self._offer(self.study))

    def release(self) -> None:
        self.row.show_offer(None)
