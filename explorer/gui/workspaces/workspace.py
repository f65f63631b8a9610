"""What the workspaces share: cards, any of which can fill the whole."""

from PySide6.QtWidgets import QSplitter, QWidget

from explorer.gui.actions import Actions
from explorer.gui.driver import Driver
from explorer.gui.panels.card import Card
from explorer.gui.plots.plot_card import PlotCard
from explorer.gui.view import View
from explorer.session.plots import PLOTS


class Workspace(View):
    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__(driver)
        self.commands = actions

    def plot(self, key: str) -> PlotCard:
        return PlotCard(self.driver, PLOTS[key])

    def inputs(self) -> tuple[object, ...]:
        view = self.study.view
        return view.enlarged, view.third, view.page

    def refresh(self) -> None:
        """A card is enlarged by hiding the rest, as moving a plot to a new parent is slow."""
        cards = [card for card in self.findChildren(Card) if card.key == self.study.view.enlarged]
        enlarged = next((card for card in cards if self._is_on_page(card)), None)
        for splitter in self.findChildren(QSplitter):
            rivals = enlarged and splitter.isAncestorOf(enlarged)
            for part in filter(None, map(splitter.widget, range(splitter.count()))):
                holds_it = enlarged and (part is enlarged or part.isAncestorOf(enlarged))
                part.setVisible(bool(not rivals or holds_it))

    def _is_on_page(self, widget: QWidget) -> bool:
        """Whether nothing but an enlarged card hides it."""
        while widget is not self and (parent := widget.parentWidget()):
            if widget.isHidden() and not isinstance(parent, QSplitter):
                return False
            widget = parent
        return True
