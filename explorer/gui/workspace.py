"""What the workspaces share: cards, any of which can fill the whole."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSplitter, QTabBar, QWidget

from explorer.gui.controls.layouts import LazyStack
from explorer.gui.plots.plot_card import PlotCard
from explorer.gui.view import Card, Driver, PanelCard, View
from explorer.messages import Message
from explorer.session.pages import PLOTS


class Workspace(View):
    def plot(self, key: str) -> PlotCard:
        return PlotCard(self.driver, PLOTS[key])

    def panel(self, key: str, title: Message, make: Callable[[Driver], QWidget]) -> Card:
        return PanelCard(self.driver, key, title, make(self.driver))

    def inputs(self) -> tuple[object, ...]:
        view = self.study.view
        return view.enlarged, view.third, view.page, view.data_page

    def refresh(self) -> None:
        """Enlarge a card by hiding the rest, as moving a plot to a new parent is slow."""
        cards = [card for card in self.findChildren(Card) if card.key == self.study.view.enlarged]
        cards = [card for card in cards if self.applies(card)]
        enlarged = next((card for card in cards if self._is_on_page(card)), None)
        for splitter in self.findChildren(QSplitter):
            confined = enlarged and splitter.isAncestorOf(enlarged)
            for part in filter(None, map(splitter.widget, range(splitter.count()))):
                holds_it = enlarged and (part is enlarged or part.isAncestorOf(enlarged))
                part.setVisible(bool(not confined or holds_it) and self.applies(part))

    def applies(self, part: QWidget) -> bool:
        """Whether to show this part. One that is hidden gives its room to its neighbours."""
        return True

    def _is_on_page(self, widget: QWidget) -> bool:
        """Whether nothing but an enlarged card hides it."""
        while widget is not self and (parent := widget.parentWidget()):
            if widget.isHidden() and not isinstance(parent, QSplitter):
                return False
            widget = parent
        return True


Pages = Mapping[str, tuple[Message, Callable[[Workspace], QWidget]]]  # a title and a maker


class PagedWorkspace(Workspace):
    """A workspace with tabs. `choice` is the field of the view state that names the page."""

    def __init__(self, driver: Driver, pages: Pages, choice: str) -> None:
        super().__init__(driver)
        self._keys, self._choice = [*pages], choice
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        for key, (title, _make) in pages.items():  # hidden at once, or it would widen the window
            self.tabs.setTabVisible(self.tabs.addTab(str(title)), self.offers(key))
        self.tabs.currentChanged.connect(lambda at: self.study.look(**{choice: self._keys[at]}))
        self.tabs.tabBarClicked.connect(self._drop_focus)
        self.pages = LazyStack({key: partial(make, self) for key, (_title, make) in pages.items()})

    def _drop_focus(self) -> None:
        """Clear the page's focus, or it would pass to a control of the next page unasked."""
        if focused := self.pages.focusWidget():
            focused.clearFocus()

    def offers(self, page: str) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), *map(self.offers, self._keys)

    def refresh(self) -> None:
        key = getattr(self.study.view, self._choice)
        key = key if key in self._keys and self.offers(key) else self._keys[0]
        with QSignalBlocker(self.tabs):
            for place, page in enumerate(self._keys):
                self.tabs.setTabVisible(place, self.offers(page))
            self.tabs.setCurrentIndex(self._keys.index(key))
        self.tabs.updateGeometry()  # a tab that appears asks for no room by itself
        self.pages.turn_to(key)
        self.tabs.setVisible(self.study.view.enlarged is None)
        super().refresh()
