"""The tests that a row must pass, and the fields that add one."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from explorer.gui import theme
from explorer.gui.controls.choices import Choice
from explorer.gui.controls.widgets import button, column, described, label, row
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _, say_count, shortened
from explorer.session.reshaping import add_filter, reshape, restore_all
from explorer.study.data import shaping
from explorer.study.data.filters import FOR_TEXT, SIGNS, worded
from explorer.study.data.profile import span
from explorer.study.data.selection import MAX_LEVELS
from explorer.tables.options import Kind
from explorer.tables.table import Column

_EXCLUDED = "excluded"


class FilterBar(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._shown: Column | None = None
        self._asked: str | None = None
        self.column = Choice(
            _("Column to filter by"), "", lambda name: self.study.look(filter_column=name)
        )
        self.comparison = Choice(_("Comparison"), "", lambda sign: None, SIGNS).snug()
        self.value = described(QComboBox(editable=True), _("Value"))
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setSizeAdjustPolicy(self.column.sizeAdjustPolicy())
        self.value.setSizePolicy(self.column.sizePolicy())
        if field := self.value.lineEdit():
            field.returnPressed.connect(self._add)
        self.add = button(_("Filter"), self._add, _("Keep only the rows that pass this test"))
        self.active = label(wrap=True, rich=True)
        self.active.setAccessibleName(_("Filters in force"))
        self.active.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.active.linkActivated.connect(self._remove)
        fields = self.column, self.comparison, self.value, self.add
        self.setLayout(column(row(label(_("Keep rows with")), *fields, gap=4), self.active, gap=3))

    def inputs(self) -> tuple[object, ...]:
        document = self.study.document
        return document.table, document.selection, self.study.view.filter_column

    def release(self) -> None:
        self._shown = None

    def refresh(self) -> None:
        table, asked = self.study.document.table, self.study.view.filter_column
        usable = {c.name: c.name for c in table.columns if c.kind is not Kind.EMPTY}
        self.column.offer(usable)
        self.column.choose(asked if asked in usable else self.study.document.selection.target)
        if (chosen := table.column(self.column.value)) is not self._shown:
            self._show_column(chosen)
        if asked != self._asked and asked and not self.column.hasFocus():
            self.value.setFocus()
        self._asked = asked
        self._show_active()

    def _show_column(self, chosen: Column) -> None:
        self._shown, text = chosen, chosen.kind is Kind.TEXT
        self.comparison.offer({k: v for k, v in SIGNS.items() if not text or k in FOR_TEXT})
        self.comparison.choose("=" if text else ">=")
        self.value.clear()
        self.value.addItems(chosen.levels[: 10 * MAX_LEVELS])
        if field := self.value.lineEdit():
            field.setPlaceholderText(span(chosen))

    def _show_active(self) -> None:
        selection = self.study.document.selection
        titles = {str(at): shortened(worded(test), 50) for at, test in enumerate(selection.where)}
        if count := len(selection.exclude_lines):
            titles[_EXCLUDED] = str(
                say_count("{count} row excluded", "{count} rows excluded", count)
            )
        style = f"color: {theme.current()['accent']}; text-decoration: none"
        links = [
            f'<a href="{key}" style="{style}">{escape(title).replace(" ", "&nbsp;")}&nbsp;✕</a>'
            for key, title in titles.items()
        ]
        self.active.setText("&nbsp;&nbsp;&nbsp; ".join(links))
        self.active.setVisible(bool(links))

    def _add(self) -> None:
        test = self.column.value, self.comparison.value, self.value.currentText().strip()
        if add_filter(self.session, test):
            self.value.clearEditText()

    def _remove(self, key: str) -> None:
        tests = self.study.document.selection.where
        if key == _EXCLUDED:
            restore_all(self.study)
        elif int(key) < len(tests):
            reshape(self.study, shaping.filtered, tests[int(key)], False)
