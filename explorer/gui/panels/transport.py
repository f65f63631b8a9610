"""The strip under the plots: a chip for each run, the comparisons, and the timeline."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from explorer.gui.actions import Actions
from explorer.gui.controls.widgets import menu_button, row, tooltip, with_role
from explorer.gui.driver import Driver
from explorer.gui.panels.run_list import swatch
from explorer.gui.panels.timeline import Timeline
from explorer.gui.view import View
from explorer.messages import _
from explorer.session.commands import COMPARISONS, RUN_EDITS
from explorer.study.run import OUTCOMES

_WIDEST_SHARE = 0.36  # of the strip


class RunChips(View):
    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__(driver)
        self.list = with_role(QListWidget(), "chips")
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setAccessibleName(_("Runs"))
        self.list.setIconSize(QSize(10, 10))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setFixedHeight(self.fontMetrics().height() + 10)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions(actions.group(RUN_EDITS))
        self.list.currentRowChanged.connect(self._show)
        self.setLayout(row(self.list))

    def inputs(self) -> tuple[object, ...]:
        runs = self.study.document.runs
        return runs, [run.outcome for run in runs], self.study.view.shown, self._room()

    def refresh(self) -> None:
        study = self.study
        with QSignalBlocker(self.list):
            self.list.clear()
            for run in study.document.runs:
                item = QListWidgetItem(swatch(run), run.brief, self.list)
                item.setToolTip(tooltip(f"{run.title}: {run.describe()}; {OUTCOMES[run.outcome]}"))
                if run.number == study.view.shown:
                    self.list.setCurrentItem(item)
        if self._width() > self._room():  # the others keep their shape and number
            for index, run in enumerate(study.document.runs):
                if run.number != study.view.shown:
                    self.list.item(index).setText(str(run.number))
        self.list.setFixedWidth(min(self._width(), self._room()))
        self.list.setVisible(bool(self.list.count()))
        self.list.scrollTo(self.list.currentIndex())

    def _width(self) -> int:
        chips = (self.list.model().index(place, 0) for place in range(self.list.count()))
        return 4 + sum(self.list.sizeHintForIndex(chip).width() for chip in chips)

    def _room(self) -> int:
        strip = self.parentWidget()
        return round(strip.width() * _WIDEST_SHARE) if strip else 0

    def _show(self, index: int) -> None:
        runs = self.study.document.runs
        if 0 <= index < len(runs):  # the list is a frame behind
            self.study.playback.show(runs[index].number)


class Transport(QWidget):
    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__()

        def fill(menu: QMenu) -> None:
            menu.addActions(actions.group(COMPARISONS))
            menu.addSeparator()
            menu.addActions(actions.group(("runs", *RUN_EDITS)))

        runs = menu_button("chevron-down", _("Runs"), fill, titled=True)
        layout = row(runs, RunChips(driver, actions), Timeline(driver), gap=4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
