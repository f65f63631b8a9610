"""The window while a study is open: the side panel, the verdict, and one of the workspaces."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.gui.actions import Actions
from explorer.gui.controls.containers import ACROSS, LazyStack, Splitter
from explorer.gui.controls.widgets import column, holding, row, scrolling
from explorer.gui.panels.banners import VerdictBanner
from explorer.gui.panels.handout import HandoutCard
from explorer.gui.panels.lesson import LessonCard
from explorer.gui.panels.presenter import PresenterBar
from explorer.gui.panels.transport import Transport
from explorer.gui.picture import picture_of
from explorer.gui.side.columns import ColumnsPanel
from explorer.gui.side.more import MorePanel
from explorer.gui.side.training import TrainingPanel
from explorer.gui.view import View
from explorer.gui.workspaces.data import DataWorkspace
from explorer.gui.workspaces.descent import DescentWorkspace
from explorer.gui.workspaces.model import ModelWorkspace
from explorer.session.core.view_state import DATA, DESCENT, MODEL

_WORKSPACES = {DESCENT: DescentWorkspace, DATA: DataWorkspace, MODEL: ModelWorkspace}
_WIDEST_SIDE = 310


class StudyPage(View):
    def inputs(self) -> tuple[object, ...]:
        return self.study.view.workspace, self.study.view.presenting

    def refresh(self) -> None:
        self._workspaces.turn_to(self.study.view.workspace)
        self._transport.setVisible(self.study.view.workspace != DATA)
        for part in (self._side, self._verdict):
            part.setVisible(not self.study.view.presenting)

    def picture(self) -> bytes:
        return picture_of(self._workspaces)

    def build(self, actions: Actions) -> Iterator[QWidget]:
        """From the outside in, as Qt restyles all that it re-parents; and in the order of Tab."""
        driver = self.driver
        side, results = column(gap=6), column(gap=6)
        side.setContentsMargins(2, 0, 2, 0)
        sidebar = scrolling(side)
        sidebar.setMinimumWidth(min(_WIDEST_SIDE, self.fontMetrics().horizontalAdvance("0") * 38))
        self._side = holding(above := column(sidebar, gap=6))
        above.setStretch(0, 1)
        self.setLayout(row(Splitter("side", ACROSS, {self._side: 1, holding(results): 99})))
        above.insertWidget(0, HandoutCard(driver))
        above.insertWidget(0, lesson := LessonCard(driver))
        yield lesson
        for panel, stretch in (ColumnsPanel, 1), (TrainingPanel, 0):
            side.addWidget(panel(driver), stretch)
            yield sidebar
        side.addWidget(more := MorePanel(driver))
        more.opened.connect(lambda: sidebar.ensureWidgetVisible(more, 0, 0))
        lesson.begun.connect(lambda: sidebar.ensureWidgetVisible(more, 0, 0))
        yield more
        results.addWidget(PresenterBar(driver, actions))
        self._verdict = VerdictBanner(driver)
        results.addWidget(self._verdict)
        pages = {name: partial(make, driver, actions) for name, make in _WORKSPACES.items()}
        self._workspaces = LazyStack(pages)
        results.addWidget(self._workspaces, 1)
        yield self._workspaces
        yield self._workspaces.turn_to(DESCENT)
        self._transport = Transport(driver, actions)
        results.addWidget(self._transport)
