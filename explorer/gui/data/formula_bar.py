"""The field in which a new column is written."""

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QCompleter, QLineEdit

from explorer.gui.controls.layouts import column, row
from explorer.gui.controls.widgets import button, described, label, with_role
from explorer.gui.view import Driver, View
from explorer.messages import UserError, _, say
from explorer.session.editing.formulas import completions, keep_formula, preview
from explorer.study.data.changes import parted
from explorer.study.data.formulas.parser import CALLS, FormulaError


class FormulaBar(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        tip = say(
            'A name, = and a formula, with numbers, "text", [column names], + - * / ^, '
            "= != < <= > >=, and, or, not, and: {calls}",
            calls="; ".join(example for example, _counts in CALLS.values()),
        )
        self.field = QLineEdit(placeholderText=_("age = 2024 - year"), clearButtonEnabled=True)
        described(self.field, _("New column"), str(tip)).textEdited.connect(self._typed)
        self.field.returnPressed.connect(self._keep)
        self._names = QStringListModel(self)
        self.completer = QCompleter(self._names, self)
        self.completer.setWidget(self.field)
        self.completer.activated.connect(self._complete)
        self.result = label(role="caption", wrap=True)
        top = row(label(_("New column")), self.field, button(_("Keep"), self._keep), gap=4)
        self.setLayout(column(top, self.result, margin=(4, 2, 4, 0), gap=1))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.table, self.study.view.formula

    def refresh(self) -> None:
        if (text := self.study.view.formula) != self.field.text():
            self.field.setText(text)
            if text:  # a column's menu began it
                self.field.setFocus()
                self.field.setCursorPosition(0 if text.startswith(" =") else len(text))
        try:
            told, role = preview(self.study.document.table, text), "caption"
        except UserError as error:
            told, role = error.message, "refused" if isinstance(error, FormulaError) else "caption"
        with_role(self.result, role).setText(str(told) if text else "")

    def _begun(self) -> tuple[int, list[str]]:
        typed = self.field.text()[: self.field.cursorPosition()]
        return completions(self.study.document.table, typed)

    def _typed(self, text: str) -> None:
        self.study.look(formula=text)
        self._names.setStringList(self._begun()[1])
        self.completer.complete()

    def _complete(self, name: str) -> None:
        start = self._begun()[0]
        self.field.setSelection(start, self.field.cursorPosition() - start)
        self.field.insert(name)

    def _keep(self) -> None:
        names, text = self.completer.popup(), self.field.text()
        if names and names.isVisible() and names.currentIndex().isValid():
            return  # Enter takes that name
        try:
            preview(self.study.document.table, text)
        except FormulaError as error:
            self.field.setFocus()
            self.field.setCursorPosition(text.rindex(parted(text)[1]) + error.at)
        except UserError as error:
            self.session.fail(error)
        else:
            keep_formula(self.session, text)
