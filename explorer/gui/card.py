"""A titled card in a workspace, with the button that enlarges it."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from explorer.gui import theme
from explorer.gui.controls.choices import Choice
from explorer.gui.controls.widgets import STRETCH, column, icon_button, label, row, with_role
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import Message, _

_NARROWEST = 200
_BOLD = 1.2  # the most that bold type is wider


class Card(View):
    def __init__(self, driver: Driver, key: str, title: Message) -> None:
        super().__init__(driver)
        with_role(self, "card").setMinimumWidth(_NARROWEST)
        self.key = key
        self.heading: QWidget = label(title, "title")
        name = _("Fill the workspace with this, or go back (Esc)")
        self.enlarge = icon_button("arrow-expand", name, self._toggle)
        self._enlarged = False
        self.header = row(self.heading, STRETCH, self.enlarge, gap=6)
        self.header.setContentsMargins(6, 1, 2, 0)
        self.body = column(self.header, margin=3, gap=0)
        self.setLayout(self.body)

    def offer_others(self, titles: Mapping[str, Message]) -> None:
        """In place of its title: the choice of the third view."""

        def pick(key: str) -> None:
            chooser.choose(self.key)  # the other view has a chooser of its own
            self.study.look(third=key, enlarged=key if self.study.view.enlarged else None)
            self.driver.tick()
            for card in self.window().findChildren(Card):
                if card.key == key and card.isVisible():
                    card.heading.setFocus()

        chooser = Choice(_("Third view"), _("Choose what this pane shows."), pick, titles)
        chooser.choose(self.key)
        plain = chooser.fontMetrics().horizontalAdvance(chooser.currentText())
        chooser.setFixedWidth(round(_BOLD * plain) + 30)
        self.header.replaceWidget(self.heading, with_role(chooser, "title"))
        self.header.setContentsMargins(0, 1, 2, 0)
        self.heading.deleteLater()
        self.heading = chooser

    def inputs(self) -> tuple[object, ...]:
        return (self.study.view.enlarged,)

    def refresh(self) -> None:
        if self._enlarged != (self.study.view.enlarged == self.key):
            self._enlarged = not self._enlarged
            icon = "arrow-collapse" if self._enlarged else "arrow-expand"
            self.enlarge.setIcon(theme.icon(icon, "accent" if self._enlarged else "muted"))

    def _toggle(self) -> None:
        self.study.look(enlarged=None if self.study.view.enlarged == self.key else self.key)


class PanelCard(Card):
    def __init__(self, driver: Driver, key: str, title: Message, panel: QWidget) -> None:
        super().__init__(driver, key, title)
        self.body.addWidget(panel, 1)
