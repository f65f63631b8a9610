"""The window while a study is open: the side panel, the verdict, and one of the workspaces."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from explorer.gui import theme
from explorer.gui.controls.layouts import (
    ACROSS,
    LazyStack,
    Splitter,
    column,
    holding,
    scrolling,
)
from explorer.gui.controls.widgets import narrowable
from explorer.gui.data.workspace import DataWorkspace
from explorer.gui.descent.timeline import Transport
from explorer.gui.descent.workspace import DescentWorkspace
from explorer.gui.model.workspace import ModelWorkspace
from explorer.gui.plots.canvas import Canvas
from explorer.gui.shell.banners import VerdictBanner
from explorer.gui.shell.handout import HandoutCard
from explorer.gui.shell.lessons import LessonCard
from explorer.gui.shell.presenter import PresenterBar
from explorer.gui.shell.question import Question
from explorer.gui.shell.side_columns import ColumnsPanel
from explorer.gui.shell.side_settings import MorePanel, TrainingPanel
from explorer.gui.view import View
from explorer.session.core.view_state import DATA, DESCENT, MODEL
from explorer.session.pages import question

_QUESTION = "question"
_PAGES = {
    DESCENT: DescentWorkspace,
    DATA: DataWorkspace,
    MODEL: ModelWorkspace,
    _QUESTION: Question,
}
_WIDEST_SIDE = 310


class StudyPage(View):
    def inputs(self) -> tuple[object, ...]:
        view = self.study.view
        return view.workspace, view.presenting, bool(view.lesson), question.on_show(self.study)

    def refresh(self) -> None:
        view, asking = self.study.view, question.on_show(self.study)
        self._verdict.setVisible(not asking)
        self._side.setVisible(not asking and bool(view.lesson or not view.presenting))
        self._sidebar.setVisible(not view.presenting)
        self._transport.setVisible(view.workspace != DATA and not asking)
        answered = isinstance(self._workspaces.currentWidget(), Question) and not asking
        page = self._workspaces.turn_to(_QUESTION if asking else view.workspace)
        self.setFocusProxy(page if asking else None)  # type: ignore[arg-type]
        if asking or answered:
            self.setFocus()

    def picture(self) -> bytes:
        return picture_of(self._workspaces)

    def build(self) -> Iterator[QWidget]:
        """Build the page a part at a time, outside in, as Qt restyles all that it re-parents."""
        driver = self.driver
        side, results = column(margin=(2, 0, 2, 0), gap=6), column(gap=6)
        sidebar = self._sidebar = scrolling(side)
        self._side = holding(above := column(sidebar, gap=6, grow=sidebar))
        digit = self.fontMetrics().horizontalAdvance("0")
        self._side.setMinimumWidth(min(_WIDEST_SIDE, 38 * digit))
        parts = Splitter("side", ACROSS, {self._side: 1, holding(results): 99})
        self.setLayout(column(PresenterBar(driver), parts, gap=4, grow=parts))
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
        self._verdict = VerdictBanner(driver)
        results.addWidget(self._verdict)
        pages = {name: partial(make, driver) for name, make in _PAGES.items()}
        self._workspaces = LazyStack(pages)
        results.addWidget(self._workspaces, 1)
        yield self._workspaces
        yield self._workspaces.turn_to(DESCENT)
        self._transport = narrowable(Transport(driver))  # its chips are sized a frame behind
        results.addWidget(self._transport)


_RATIO = 2.0


def picture_of(workspace: QWidget) -> bytes:
    """A PNG of the workspace, without the small buttons, which mean nothing on a slide."""
    ratio = max(_RATIO, workspace.devicePixelRatio())
    pixmap = QPixmap(workspace.size() * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.current()["window"])
    canvases = [each for each in workspace.findChildren(Canvas) if each.isVisible()]
    buttons = [each for each in workspace.findChildren(QToolButton) if each.isVisible()]
    icons = {each: each.icon() for each in buttons if each.property("role") == "icon"}
    for button in icons:
        button.setIcon(QPixmap())
    for canvas in canvases:
        canvas.sharpen(ratio)
    workspace.render(pixmap)
    for canvas in canvases:
        canvas.sharpen(None)
    for button, icon in icons.items():
        button.setIcon(icon)
    buffer = QBuffer()
    pixmap.save(buffer, "PNG")
    return bytes(buffer.data().data())
