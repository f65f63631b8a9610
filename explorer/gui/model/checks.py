"""The Checks page: the list of checks, and the card of the one on show."""

from itertools import zip_longest

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem

from explorer.gui import theme
from explorer.gui.controls.layouts import STRETCH, column, grow_to, holding, row
from explorer.gui.controls.widgets import fitting, label, tooltip, with_role
from explorer.gui.model.parts import AdviceRow
from explorer.gui.plots.plot_card import PlotCard
from explorer.gui.view import Driver, View
from explorer.messages import _
from explorer.session.pages import PLOTS
from explorer.session.pages.checks import check_advice, check_on_show, findings_on_show
from explorer.study.checks import TITLES
from explorer.study.checks.finding import Status

_BESIDE = 50  # pixels of a row: its icon, its padding and a scroll bar
_ICONS = {
    Status.FINE: ("check-circle-outline", "good"),
    Status.WARNING: ("alert", "warning"),
    Status.UNKNOWN: ("help-circle-outline", "muted"),
    None: ("circle-outline", "disabled"),
}


class _Checks(QListWidget):
    def focusInEvent(self, event: QFocusEvent) -> None:
        """Take the focus silently. Qt picks the first row, as if the user had chosen it."""
        with QSignalBlocker(self):
            super().focusInEvent(event)


class CheckList(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.list = with_role(_Checks(), "checks")
        self.list.setAccessibleName(_("Checks"))
        self.list.setIconSize(QSize(20, 20))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._briefs = [self._add(str(title)) for title in TITLES.values()]
        self.list.currentRowChanged.connect(self._choose)
        self.setLayout(row(self.list))

    def inputs(self) -> tuple[object, ...]:
        return findings_on_show(self.study), check_on_show(self.study), self.width()

    def refresh(self) -> None:
        findings, shown = findings_on_show(self.study), check_on_show(self.study)
        for place, (key, title) in enumerate(TITLES.items()):
            item, finding = self.list.item(place), findings.get(key)
            item.setHidden(bool(findings) and finding is None)
            brief = str(finding.brief) if finding else "…"
            words, room = self._briefs[place], self.width() - _BESIDE
            words.setText(" ".join(fitting(brief.split(), words.fontMetrics(), room)))
            tall = words.heightForWidth(room) + round(1.9 * self.fontMetrics().height())
            item.setSizeHint(QSize(0, tall))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{title}: {brief}")
            item.setIcon(theme.icon(*_ICONS[finding.status if finding else None]))
            item.setToolTip(tooltip(finding.sentence) if finding else "")
        with QSignalBlocker(self.list):
            self.list.setCurrentRow([*TITLES].index(shown) if shown else -1)

    def _add(self, title: str) -> QLabel:
        item, brief = QListWidgetItem(self.list), label(role="caption", wrap=True)
        words = holding(column(STRETCH, label(title, "title"), brief, STRETCH, gap=0))
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.list.setItemWidget(item, words)
        return brief

    def _choose(self, place: int) -> None:
        if place >= 0:
            self.study.look(check=[*TITLES][place], check_view=None)


class CheckAdvice(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.rows: list[AdviceRow] = []
        self._column = column(margin=6, gap=5)
        self.setLayout(self._column)

    def inputs(self) -> tuple[object, ...]:
        run = self.study.drawn and self.study.drawn.run
        return run, [advice.sentence for advice in check_advice(self.study)]

    def refresh(self) -> None:
        found = check_advice(self.study)
        grow_to(len(found), self.rows, AdviceRow, self._column)
        for place, (each, advice) in enumerate(zip_longest(self.rows, found)):
            each.show_advice(advice, remedy=place > 0)

    def release(self) -> None:
        for each in self.rows:
            each.show_advice(None)


class CheckCard(PlotCard):
    """The plot of a check, under its sentence and its remedies."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, PLOTS["check"])
        self.advice = CheckAdvice(driver)
        self.body.insertWidget(1, self.advice)

    def refresh(self) -> None:
        super().refresh()
        if isinstance(self.heading, QLabel):
            self.heading.setText(str(TITLES.get(check_on_show(self.study) or "", self.plot.title)))
