"""Lays out the panels and plots of an open study. To add one, list it here."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabWidget, QWidget

from explorer.gui.commands import Commands
from explorer.gui.panels.banners import LessonBanner, VerdictBanner
from explorer.gui.panels.columns import ColumnsPanel
from explorer.gui.panels.model import ModelPanel, StatisticsPanel
from explorer.gui.panels.more import MorePanel
from explorer.gui.panels.notes import NotesPanel
from explorer.gui.panels.predict import PredictPanel
from explorer.gui.panels.run_list import RunsPanel
from explorer.gui.panels.steps import StepsPanel
from explorer.gui.panels.table import TablePanel
from explorer.gui.panels.timeline import Timeline
from explorer.gui.panels.training import TrainingPanel
from explorer.gui.plots.cost import CostPlot
from explorer.gui.plots.fit import FitPlot
from explorer.gui.plots.paths import PathsPlot
from explorer.gui.plots.residuals import ResidualsPlot
from explorer.gui.plots.surface import SurfacePlot
from explorer.gui.preferences import Preferences
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import GAP, card, column, holding, icon_button, row, scrolling
from explorer.messages import Message, _, say

Pages = dict[str, tuple[Message, Callable[[State, Commands], QWidget]]]

PLOTS: Pages = {
    "surface": (say("Surface"), lambda state, commands: SurfacePlot(state)),
    "residuals": (say("Residuals"), lambda state, commands: ResidualsPlot(state)),
    "paths": (say("θ paths"), lambda state, commands: PathsPlot(state)),
}
PANELS: Pages = {
    "model": (say("Model"), lambda state, commands: ModelPanel(state, commands.copies)),
    "statistics": (say("Statistics"), lambda state, commands: StatisticsPanel(state)),
    "steps": (say("Steps"), lambda state, commands: StepsPanel(state)),
    "predict": (say("Predict"), lambda state, commands: PredictPanel(state)),
    "runs": (say("Runs"), lambda state, commands: RunsPanel(state, commands.comparisons)),
    "notes": (say("Notes"), lambda state, commands: NotesPanel(state, commands.reading)),
}

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_FIRST_SHARES = {"side": 1, "rows": 44, "top": 50, "bottom": 50}  # percent of each splitter
_WIDEST_SIDE = 310
_FIRST_PART_MS, _NEXT_PART_MS = 150, 5


class Workspace(View):
    """Built a part at a time behind the welcome page: all at once would freeze the window."""

    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__(state)
        self._splitters: dict[str, QSplitter] = {}
        self._parts = self._build(state, commands)
        QTimer.singleShot(_FIRST_PART_MS, self, self._build_a_part)

    def finish_building(self) -> None:
        for _part in self._parts:
            pass

    def inputs(self) -> tuple[object, ...]:
        return self.desk.plot, self.desk.panel, self.desk.table_on_show, self.desk.enlarged

    def refresh(self) -> None:
        self._plots.setCurrentIndex([*PLOTS].index(self.desk.plot))
        self._panels.setCurrentIndex([*PANELS].index(self.desk.panel))
        self._splitters["top"].setVisible(not self.desk.enlarged)
        self._enlarge.setChecked(self.desk.enlarged)
        self._pages.setCurrentIndex(self.desk.table_on_show)

    def remember_layout(self) -> None:
        for key, splitter in self._splitters.items():
            Preferences().set(f"layout/{key}", splitter.saveState())

    def _build_a_part(self) -> None:
        if next(self._parts, None):
            QTimer.singleShot(_NEXT_PART_MS, self, self._build_a_part)

    def _build(self, state: State, commands: Commands) -> Iterator[QWidget]:
        """From the outside in, as Qt restyles all that it re-parents; and in the order of Tab."""
        side, results = column(gap=6), column()
        side.setContentsMargins(2, 0, 2, 0)
        sidebar = scrolling(side)
        sidebar.setMinimumWidth(min(_WIDEST_SIDE, self.fontMetrics().horizontalAdvance("0") * 38))
        self.setLayout(row(self._split("side", _ACROSS, sidebar, holding(results))))
        for panel, stretch in (ColumnsPanel, 1), (TrainingPanel, 0):
            side.addWidget(panel(state), stretch)
            yield sidebar
        side.addWidget(more := MorePanel(state))
        more.opened.connect(lambda: sidebar.ensureWidgetVisible(more, 0, 0))
        yield more

        results.addWidget(LessonBanner(state))
        results.addWidget(VerdictBanner(state))
        self._pages = QStackedWidget()
        results.addWidget(self._pages, 1)
        top, bottom = self._split("top", _ACROSS), self._split("bottom", _ACROSS)
        plots_page = column(self._split("rows", _DOWN, top, bottom), gap=4)
        self._pages.addWidget(holding(plots_page))
        for plot in CostPlot, FitPlot:
            top.addWidget(card(plot(state)))
            yield top

        self._plots, self._panels = QTabWidget(), QTabWidget()
        self._enlarge = icon_button(
            "arrow-expand-vertical",
            _("Give the lower views the whole height, or give it back"),
            lambda: state.look(enlarged=not self.desk.enlarged),
        )
        self._enlarge.setCheckable(True)
        self._plots.setCornerWidget(self._enlarge)
        for tabs, pages in (self._plots, PLOTS), (self._panels, PANELS):
            bottom.addWidget(card(tabs))
            for title, make in pages.values():
                tabs.addTab(make(state, commands), str(title))
                yield tabs
        self._plots.currentChanged.connect(lambda index: state.look(plot=[*PLOTS][index]))
        self._panels.currentChanged.connect(lambda index: state.look(panel=[*PANELS][index]))
        plots_page.addWidget(Timeline(state))
        self._pages.addWidget(card(TablePanel(state, commands.reading)))
        for key, share in _FIRST_SHARES.items():
            self._splitters[key].setSizes([share * 100, (100 - share) * 100])
            self._splitters[key].restoreState(Preferences().layout(f"layout/{key}"))

    def _split(self, key: str, way: Qt.Orientation, *parts: QWidget) -> QSplitter:
        splitter = self._splitters[key] = QSplitter(way, handleWidth=GAP, childrenCollapsible=False)
        for part in parts:
            splitter.addWidget(part)
        return splitter
