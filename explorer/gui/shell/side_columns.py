"""The part of the side panel that chooses the target and the features."""

from heapq import nlargest

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.fields import Choice
from explorer.gui.controls.grids import RIGHT, Index
from explorer.gui.data.columns import ItemMenus, column_entries, show_column_menu
from explorer.gui.menus import Entries, menu_button
from explorer.gui.view import Driver, View
from explorer.messages import _, say, say_count, shortened
from explorer.session.editing.columns import choose_positive, positive_levels
from explorer.session.pages.question import set_target
from explorer.study.data.defaults import giveaways, misleading, remarks, targets
from explorer.study.data.profile import KINDS, span
from explorer.study.data.selection import Selection, objection
from explorer.study.explain.shape import badge, shaping_of
from explorer.tables.table import Table, fold

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_RANGE_LETTERS = 17
_BADGE_LETTERS = 14
_MENU, _DOTS = 2, 24  # the list's column of ⋯, and its width
_MARGINS = 46 + _DOTS  # pixels: with the tick box, the padding and the scroll bar


class ColumnsPanel(View):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._table: Table | None = None
        self._fitted: object = None
        self._spans: dict[str, str] = {}
        self._ranges: dict[str, str] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._file = ui.label(wrap=True)
        tip = _("The column to predict: y.")
        self.target = Choice(_("Target"), tip, lambda name: set_target(self.study, name))
        self._count = ui.label()
        self.filter = ui.search_box(
            _("Filter the features"), lambda text: self.study.look(feature_filter=text), _("Filter")
        )
        every = ui.link(
            _("all"),
            lambda: self._tick_shown(True),
            _("Tick every feature on show, except ids, giveaways and those of over 100 categories"),
        )
        tip = _("Untick every feature on show")
        none = ui.link(_("none"), lambda: self._tick_shown(False), tip)
        tree = self.features = ui.with_role(QTreeWidget(columnCount=3), "boxed")
        self.features.setRootIsDecorated(False)
        self.features.setUniformRowHeights(True)
        self.features.setAccessibleName(_("Features"))
        self.features.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.features.setHeaderHidden(True)
        self.features.setMinimumHeight(self.fontMetrics().height() * 6)
        self.features.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.features.header().setStretchLastSection(False)
        self.features.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.features.header().setMinimumSectionSize(1)
        self.features.setColumnWidth(_MENU, _DOTS)
        ItemMenus(self.features, self._show_menu, lambda i, at: i.column() == _MENU)
        self.target_menu = menu_button(_("Shape the target"), self._target_entries)
        self._target_badge = ui.label(role="badge")
        self.features.itemChanged.connect(self._send)
        tip = _("The level whose probability the model gives. The others count as 0.")
        self.positive = Choice(_("Positive level"), tip, lambda v: choose_positive(self.study, v))
        name = _("Swap the positive level")
        self.swap = ui.icon_button("swap-horizontal", name, lambda: choose_positive(self.study))
        target = self._form = ui.form(
            (_("Target"), ui.row(self.target, self._target_badge, self.target_menu, gap=3)),
            (_("Positive"), ui.row(self.positive, self.swap, gap=3)),
        )
        tools = ui.row(self._count, self.filter, every, none, gap=4)
        heading = ui.label(_("DATA"), "heading")
        self.setLayout(ui.column(heading, self._file, target, tools, tree, gap=6, grow=tree))

    def inputs(self) -> tuple[object, ...]:
        study, document = self.study, self.study.document
        shown = study.view.feature_filter, self.width()
        return document.table, document.selection, study.preparation.dataset, *shown

    def release(self) -> None:
        self._table = None

    def refresh(self) -> None:
        table, selection = self.study.document.table, self.study.document.selection
        dataset = self.study.preparation.dataset
        with QSignalBlocker(self.features):
            # Thousands of columns take a frame to list, another to fit, and a third to show.
            for step in self._list, self._fit_names:
                worked = step(table, selection)
                if worked and self.driver.overdue and not self.features.topLevelItemCount():
                    self.go_on_later()
                    return
            chosen = {*selection.features}
            for name, item in self._items.items():
                item.setCheckState(0, _CHECKED if name in chosen else _UNCHECKED)
            # Last, as each change to an item that is listed costs the view a pass.
            if not self.features.topLevelItemCount():
                self.features.addTopLevelItems([*self._items.values()])
        self.target.choose(selection.target)
        ui.show_text(self._target_badge, badge(selection, selection.target))
        levels, positive = positive_levels(self.study)
        self._form.setRowVisible(1, bool(levels))
        unsettled = {} if positive else {None: _("which level?")}
        self.positive.offer({**unsettled, **{level: level for level in levels}})
        self.positive.choose(positive)
        self.swap.setVisible(len(levels) == 2)
        self._apply_filter()
        self._count.setText(_("Features ({chosen})", chosen=len(chosen)))
        rows = say_count("{count} row", "{count} rows", table.data_count)
        if dataset and dataset.rows_dropped:
            rows = say("{rows}, {dropped} left out", rows=rows, dropped=dataset.rows_dropped)
        self._file.setText(f"{shortened(table.source.name, 32)} · {rows}")

    def _list(self, table: Table, selection: Selection) -> bool:
        """Make an item for each column of a new table. Return whether it was new."""
        if table is self._table:
            return False
        self._table, self._fitted = table, None
        self._items, self._spans, self._ranges = {}, {}, {}
        dots = theme.icon("dots-horizontal", "muted")
        tip = ui.tooltip(_("Shape this column: a log, powers, an interaction, a filter (Enter)"))
        self.target.offer({column.name: column.name for column in targets(table)})
        self.features.clear()
        for each in table.columns:
            # A range that is cut would read as other numbers, so a long one waits in the tooltip.
            whole = self._spans[each.name] = span(each)
            brief = whole if len(whole) <= _RANGE_LETTERS else str(KINDS[each.kind])
            self._ranges[each.name] = brief
            item = self._items[each.name] = QTreeWidgetItem()
            item.setTextAlignment(1, RIGHT)
            item.setIcon(_MENU, dots)
            item.setToolTip(_MENU, tip)
        return True

    def _fit_names(self, table: Table, selection: Selection) -> bool:
        """Fit names, ranges, reasons and badges to the width. Only ranges give way to names.

        Return whether anything had changed.
        """
        shaped = selection.columns if selection.shaped else ()
        worded = {name: shaping_of(selection, name) for name in shaped if name != selection.target}
        shaping = {name: words for name, words in worded.items() if words}
        reasons = remarks(table, selection)
        if self._fitted == (fitted := (self.width(), shaping, reasons, selection.target)):
            return False
        self._fitted = fitted
        metrics, room = self.fontMetrics(), self.width() - _MARGINS
        names = max(map(metrics.horizontalAdvance, nlargest(8, table.names, key=len)))
        crowded = names > room - max(map(metrics.horizontalAdvance, self._ranges.values())) - 16
        badges = {name: badge(selection, name, _BADGE_LETTERS) for name in shaping}
        brief = {name: str(reason.value) for name, reason in reasons.items()}
        sides = ({} if crowded else self._ranges) | brief | badges
        width = max((metrics.horizontalAdvance(text) + 16 for text in sides.values()), default=0)
        self.features.setColumnHidden(1, not sides)
        self.features.setColumnWidth(1, width)
        titles = ui.fitting(table.names, metrics, room - width)
        inks = ("accent", "warning", "muted")
        accent, warning, muted = (QBrush(QColor(theme.current()[ink])) for ink in inks)
        tied = giveaways(table, selection.target)
        for each, item, title in zip(table.columns, self._items.values(), titles, strict=True):
            item.setText(0, title)
            refusal = objection(each, each.name in dict(selection.pool))
            item.setDisabled(refusal is not None)
            item.setText(1, sides.get(each.name, ""))
            ink = accent if each.name in badges else warning if each.name in reasons else muted
            item.setForeground(1, ink)
            why = tied.get(each.name) or brief.get(each.name)
            facts = filter(None, (self._spans[each.name], shaping.get(each.name), why))
            tip = ui.tooltip(refusal or each.name + ": " + "; ".join(map(str, facts)))
            for side in (0, 1):
                item.setToolTip(side, tip)
        return True

    def _target_entries(self) -> Entries:
        return column_entries(self.session, self.study.document.selection.target, self.target)

    def _show_menu(self, index: Index, at: QPoint) -> None:
        show_column_menu(self.session, [*self._items][index.row()], self, at)

    def _apply_filter(self) -> None:
        text, target = self.study.view.feature_filter, self.study.document.selection.target
        ui.keep_text(self.filter, text)
        wanted = fold(text)
        for name, item in self._items.items():
            if item.isHidden() != (hidden := name == target or wanted not in fold(name)):
                item.setHidden(hidden)

    def _tick_shown(self, ticked: bool) -> None:
        document = self.study.document
        skipped = misleading(document.table, document.selection) if ticked else ()
        with QSignalBlocker(self.features):
            for name, item in self._items.items():
                if not (item.isHidden() or item.isDisabled() or name in skipped):
                    item.setCheckState(0, _CHECKED if ticked else _UNCHECKED)
        if self.features.topLevelItemCount():  # else it is still being listed
            self._send()

    def _send(self) -> None:
        ticked = (name for name, item in self._items.items() if item.checkState(0) == _CHECKED)
        self.study.set("features", tuple(ticked))
