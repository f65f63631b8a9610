"""The Checks page: the list of checks, and the card of the one on show."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem

from explorer.gui import theme
from explorer.gui.controls import ui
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
        self.list = ui.with_role(_Checks(), "checks")
        self.list.setAccessibleName(_("Checks"))
        self.list.setIconSize(QSize(20, 20))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._briefs = [self._add(str(title)) for title in TITLES.values()]
        self.list.currentRowChanged.connect(self._choose)
        self.setLayout(ui.row(self.list))

    def inputs(self) -> tuple[object, ...]:
        return findings_on_show(self.study), check_on_show(self.study), self.width()

    def refresh(self) -> None:
        findings, shown = findings_on_show(self.study), check_on_show(self.study)
        for place, (key, title) in enumerate(TITLES.items()):
            item, finding = self.list.item(place), findings.get(key)
            item.setHidden(bool(findings) and finding is None)
            brief = str(finding.brief) if finding else "…"
            words, room = self._briefs[place], self.width() - _BESIDE
            words.setText(" ".join(ui.fitting(brief.split(), words.fontMetrics(), room)))
            tall = words.heightForWidth(room) + round(1.9 * self.fontMetrics().height())
            item.setSizeHint(QSize(0, tall))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{title}: {brief}")
            item.setIcon(theme.icon(*_ICONS[finding.status if finding else None]))
            item.setToolTip(ui.tooltip(finding.sentence) if finding else "")
        with QSignalBlocker(self.list):
            self.list.setCurrentRow([*TITLES].index(shown) if shown else -1)

    def _add(self, title: str) -> QLabel:
        item, brief = QListWidgetItem(self.list), ui.label(role="caption", wrap=True)
        heading = ui.label(title, "title")
        words = ui.holding(ui.column(ui.STRETCH, heading, brief, ui.STRETCH, gap=0))
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.list.setItemWidget(item, words)
        return brief

    def _choose(self, place: int) -> None:
        if place >= 0:
            self.study.look(check=[*TITLES][place], check_view=None)


class CheckCard(PlotCard):
    """The plot of a check, under its sentence and its remedies."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, PLOTS["check"])
        self.rows: list[AdviceRow] = []
        self._advice = ui.column(gap=0)
        self.body.insertLayout(1, self._advice)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), len(check_advice(self.study))

    def _row(self) -> AdviceRow:
        at = len(self.rows)
        return AdviceRow(self.driver, lambda s: next(iter(check_advice(s)[at:]), None), at > 0)

    def refresh(self) -> None:
        super().refresh()
        ui.grow_to(len(check_advice(self.study)), self.rows, self._row, self._advice)
        if isinstance(self.heading, QLabel):
            self.heading.setText(str(TITLES.get(check_on_show(self.study) or "", self.plot.title)))
