"""Lays out the panels and plots of an open study. To add one, list it here."""

from collections.abc import Callable

from PySide6.QtCore import Qt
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
from explorer.messages import _

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Tabs(QTabWidget):
    def __init__(
        self, pages: dict[str, tuple[str, QWidget]], picked: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._keys = [*pages]
        for title, page in pages.values():
            self.addTab(page, title)
        self.currentChanged.connect(lambda index: picked(self._keys[index]))

    def choose(self, key: str) -> None:
        self.setCurrentIndex(self._keys.index(key))


class Workspace(View):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__(state)
        self._splitters: dict[str, QSplitter] = {}
        side = column(ColumnsPanel(state), TrainingPanel(state), MorePanel(state), gap=6)
        side.setStretch(0, 1)
        side.setContentsMargins(2, 0, 2, 0)
        sidebar = scrolling(side)
        sidebar.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 38)
        banner, cost, fit = VerdictBanner(state), CostPlot(state), FitPlot(state)
        self._plots = Tabs(
            {
                "surface": (_("Surface"), SurfacePlot(state)),
                "residuals": (_("Residuals"), ResidualsPlot(state)),
                "paths": (_("θ paths"), PathsPlot(state)),
            },
            lambda key: state.look(plot=key),
        )
        self._panels = Tabs(
            {
                "model": (_("Model"), ModelPanel(state, commands.copies)),
                "statistics": (_("Statistics"), StatisticsPanel(state)),
                "steps": (_("Steps"), StepsPanel(state)),
                "predict": (_("Predict"), PredictPanel(state)),
                "runs": (_("Runs"), RunsPanel(state, commands.comparisons)),
                "notes": (_("Notes"), NotesPanel(state, commands.reading)),
            },
            lambda key: state.look(panel=key),
        )
        self._enlarge = icon_button(
            "arrow-expand-vertical",
            _("Give the lower views the whole height, or give it back"),
            lambda: state.look(enlarged=not self.desk.enlarged),
        )
        self._enlarge.setCheckable(True)
        self._plots.setCornerWidget(self._enlarge)
        top = self._top = self._split("top", _ACROSS, card(cost), card(fit))
        bottom = self._split("bottom", _ACROSS, card(self._plots), card(self._panels))
        self._pages = QStackedWidget()
        self._pages.addWidget(
            holding(column(self._split("rows", _DOWN, top, bottom, 44), Timeline(state), gap=4))
        )
        self._pages.addWidget(card(TablePanel(state, commands.reading)))
        results = column(LessonBanner(state), banner, self._pages)
        results.setStretch(2, 1)
        self.setLayout(row(self._split("side", _ACROSS, sidebar, holding(results), 1)))

    def inputs(self) -> tuple[object, ...]:
        return self.desk.plot, self.desk.panel, self.desk.table_on_show, self.desk.enlarged

    def refresh(self) -> None:
        self._plots.choose(self.desk.plot)
        self._panels.choose(self.desk.panel)
        self._top.setVisible(not self.desk.enlarged)
        self._enlarge.setChecked(self.desk.enlarged)
        self._pages.setCurrentIndex(self.desk.table_on_show)

    def remember_layout(self) -> None:
        for key, splitter in self._splitters.items():
            Preferences().set(f"layout/{key}", splitter.saveState())

    def _split(
        self, key: str, way: Qt.Orientation, first: QWidget, second: QWidget, percent: int = 50
    ) -> QSplitter:
        splitter = self._splitters[key] = QSplitter(way, handleWidth=GAP, childrenCollapsible=False)
        splitter.addWidget(first)
        splitter.addWidget(second)
        splitter.setSizes([percent * 100, (100 - percent) * 100])
        splitter.restoreState(Preferences().layout(f"layout/{key}"))
        return splitter
