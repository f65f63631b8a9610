"""The window while a study is open: the side panel, the verdict, and a workspace or question."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.data.columns import CardList
from explorer.gui.data.workspace import DataWorkspace
from explorer.gui.descent.runs import Transport
from explorer.gui.descent.workspace import DescentWorkspace
from explorer.gui.model.workspace import ModelWorkspace
from explorer.gui.plots.canvas import Canvas
from explorer.gui.shell.banners import VerdictBanner
from explorer.gui.shell.settings import MorePanel, PresenterBar, TrainingPanel
from explorer.gui.shell.side_columns import ColumnsPanel
from explorer.gui.shell.teaching import HandoutCard, LessonCard
from explorer.gui.view import Driver, View
from explorer.messages import _, say, shortened
from explorer.session.core.view_state import DATA, DESCENT, MODEL
from explorer.session.pages import question

_QUESTION = "question"
_WORKSPACES = {DESCENT: DescentWorkspace, DATA: DataWorkspace, MODEL: ModelWorkspace}
_WIDEST_SIDE = 310
_PICTURE_RATIO = 2.0


class Question(View):
    """The page that asks which column to predict."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        heading = _("What do you want to predict?")
        self.cards = CardList(heading, lines=8, letters=24)
        ui.with_role(self.cards, "answers").viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.cards.clicked.connect(self._answer)
        ui.on_keys(self.cards, self._answer, "Return", "Enter")
        self._hint = ui.label(role="muted", wrap=True)
        title = ui.label(heading, "huge")
        page = ui.column(title, self._hint, self.cards, margin=24, grow=self.cards)
        ui.with_role(self, "card").setLayout(page)
        self.setFocusProxy(self.cards)

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.table, self.width()

    def release(self) -> None:
        self.cards.release()

    def refresh(self) -> None:
        table = self.study.document.table
        if self.cards.show_columns(table, question.options(table), None, self.width() - 50):
            self.cards.setCurrentIndex(self.cards.model().index(0, 0))
            self.cards.setFocus()
        hint = say(
            "The likeliest columns of {file} come first. Click one, or press Enter for the one "
            "that is marked.",
            file=shortened(table.source.name, 48),
        )
        self._hint.setText(str(hint))

    def _answer(self) -> None:
        # The cards are a frame behind a table that has just been opened or read again.
        name = self.cards.currentIndex().data()
        if self.study.view.asking and name in question.options(self.study.document.table):
            question.set_target(self.study, name)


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
        return _picture_of(self._workspaces)

    def build(self) -> Iterator[QWidget]:
        """Build the page a part at a time, outside in, as Qt restyles all that it re-parents."""
        driver = self.driver
        side, results = ui.column(margin=(2, 0, 2, 0), gap=6), ui.column(gap=6)
        sidebar = self._sidebar = ui.scrolling(side)
        self._side = ui.holding(above := ui.column(sidebar, gap=6, grow=sidebar))
        digit = ui.digits(self)
        self._side.setMinimumWidth(min(_WIDEST_SIDE, 38 * digit))
        parts = ui.Splitter("side", ui.ACROSS, {self._side: 1, ui.holding(results): 99})
        self.setLayout(ui.column(PresenterBar(driver), parts, gap=4, grow=parts))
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
        pages = {name: partial(make, driver) for name, make in _WORKSPACES.items()}
        self._workspaces = ui.LazyStack({**pages, _QUESTION: partial(Question, driver)})
        results.addWidget(self._workspaces, 1)
        yield self._workspaces
        yield self._workspaces.turn_to(DESCENT)
        self._transport = ui.narrowable(Transport(driver))  # its chips are sized a frame behind
        results.addWidget(self._transport)


def _picture_of(workspace: QWidget) -> bytes:
    """A PNG of the workspace, without the small buttons, which mean nothing on a slide."""
    ratio = max(_PICTURE_RATIO, workspace.devicePixelRatio())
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
