"""What the workspaces share: cards, any of which can fill the whole."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSplitter, QTabBar, QWidget

from explorer.gui.controls import ui
from explorer.gui.controls.fields import Segments
from explorer.gui.plots.plot_card import PlotCard
from explorer.gui.view import Card, Driver, PanelCard, View
from explorer.messages import Message
from explorer.session.pages import PLOTS
from explorer.study.run import Need


class Workspace(View):
    enlarged: Card | None = None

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
        enlarged = self.enlarged = next((card for card in cards if self._is_on_page(card)), None)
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


@dataclass(frozen=True)
class Page:
    title: Message
    make: Callable[[Workspace], QWidget]
    tab: Message | None = None  # that it shares with other pages, which are buttons beside it
    needs: Need = Need.NOTHING


class PagedWorkspace(Workspace):
    """A workspace with tabs. `choice` is the field of the view state that names the page."""

    def __init__(self, driver: Driver, name: str, pages: Mapping[str, Page], choice: str) -> None:
        super().__init__(driver)
        self._pages, self._choice = pages, choice
        self._by_tab: dict[str, list[str]] = {}
        for key, page in pages.items():
            self._by_tab.setdefault(str(page.tab or page.title), []).append(key)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(name)
        for title in self._by_tab:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda at: self._turn_to(self._on_offer()[at][0]))
        self.tabs.tabBarClicked.connect(self._drop_focus)
        self.segments = Segments({k: p.title for k, p in pages.items() if p.tab}, self._turn_to)
        self._stack = ui.LazyStack({key: partial(page.make, self) for key, page in pages.items()})
        top = ui.row(self.tabs, ui.STRETCH, self.segments)
        top.addStrut(self.segments.sizeHint().height())
        self.segments.hide()  # at once, or it would widen the window
        self.setLayout(ui.column(top, self._stack, gap=3, grow=self._stack))

    def _turn_to(self, key: str) -> None:
        self.study.look(**{self._choice: key})

    def _drop_focus(self) -> None:
        """Clear the page's focus, or it would pass to a control of the next page unasked."""
        if focused := self._stack.focusWidget():
            focused.clearFocus()

    def _on_offer(self) -> list[list[str]]:
        """The keys of the pages that apply, for each tab."""
        has, pages = self.study.has, self._pages
        return [[key for key in keys if has(pages[key].needs)] for keys in self._by_tab.values()]

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self._on_offer()

    def refresh(self) -> None:
        key, offered = getattr(self.study.view, self._choice), self._on_offer()
        at = next((at for at, keys in enumerate(offered) if key in keys), 0)
        key = key if key in offered[at] else offered[0][0]
        with QSignalBlocker(self.tabs):
            for place, keys in enumerate(offered):
                self.tabs.setTabVisible(place, bool(keys))
            self.tabs.setCurrentIndex(at)
        self.tabs.updateGeometry()  # a tab that appears asks for no room by itself
        for name, segment in self.segments.buttons.items():
            segment.setVisible(name in offered[at])
        self.segments.choose(key)
        self._stack.turn_to(key)
        super().refresh()
        self.tabs.setVisible(self.enlarged is None)
        self.segments.setVisible(self.enlarged is None and len(offered[at]) > 1)
