"""Type a new case, and get its prediction."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.gui.controls.choices import Choice
from explorer.gui.controls.containers import Pager, order_tabs
from explorer.gui.controls.dialogs import SideDialog
from explorer.gui.controls.widgets import (
    STRETCH,
    button,
    column,
    described,
    form,
    holding,
    label,
    row,
    scrolling,
    with_role,
)
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _, at_most, distinct_names, format_number, say
from explorer.session.files import exporting
from explorer.session.pages.predict import Answer, answer, answer_on_show, text_of, type_value
from explorer.session.session import Session
from explorer.study.explain.coefficients import equation
from explorer.study.predict.fields import Field
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import OUTCOMES
from explorer.tables.options import Kind
from explorer.tables.table import fold

_PAGE = 25  # editors for thousands of fields would freeze the window


class CaseForm(QWidget):
    def __init__(self, session: Session, typed: Callable[[str, str], None]) -> None:
        super().__init__()
        self._typed = typed
        self._model: TrainedModel | None = None
        self._fields: Sequence[Field] = ()
        self._shown: Sequence[Field] = []
        self._texts: Mapping[str, str] = {}
        self.pager = Pager(self._list)
        self.search = described(QLineEdit(placeholderText=_("Find a feature")), _("Find a feature"))
        self.search.textChanged.connect(lambda: self._list(first=0))
        self.editors: list[QLineEdit | Choice] = []
        self._area = scrolling(column())
        self._target = label(role="muted", wrap=True)
        self.answer = label(role="huge", wrap=True)
        self.interval = label(role="muted", wrap=True)
        self.warning = label(wrap=True)
        self._file = button(
            _("Predict a file…"),
            lambda: exporting.predict_a_file(session, self._model) if self._model else None,
            _("Predict every row of a table. Its columns are matched by name."),
        )
        result = column(self._target, self.answer, self.interval, self.warning, STRETCH, gap=2)
        entry = column(row(self.search, self.pager, gap=2), self._area, gap=4)
        layout = row(entry, column(scrolling(result), self._file, gap=2), margin=6, gap=12)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)

    def show_answer(self, answer: Answer, typed: Mapping[str, str]) -> None:
        self._model, case = answer.model, answer.case
        self._file.setEnabled(answer.model is not None)
        self._fields, self._texts = answer.fields, typed
        self._list()
        self._target.setText(str(answer.caption))
        self.answer.setText(format_number(case.prediction) if case else "")
        self.interval.setText(str(answer.interval or ""))
        warnings = " ".join(map(str, case.warnings[:2])) if case else ""
        with_role(self.warning, "refused" if answer.refusal else "warning")
        self.warning.setText(str(answer.refusal or warnings))

    def _list(self, first: int | None = None) -> None:
        many, wanted = len(self._fields) > _PAGE, fold(self.search.text())
        self.search.setVisible(many)
        found = self._fields
        if many and wanted:
            found = [field for field in found if wanted in fold(field.name)]
        shown = found[self.pager.page(len(found), _PAGE, first)]
        if shown != self._shown:
            self._shown, self.editors = shown, [*map(self._editor, shown)]
            names = distinct_names([field.name for field in shown], at_most(20))
            self._area.setWidget(holding(form(*zip(names, self.editors, strict=True)), "sheet"))
            order_tabs(self.window())
        for field, editor in zip(shown, self.editors, strict=True):
            text = text_of(field, self._texts)
            if isinstance(editor, Choice):
                editor.choose(text)
            elif editor.text() != text:  # a profile was dragged
                editor.setText(text)
                editor.home(False)

    def _editor(self, field: Field) -> QLineEdit | Choice:
        def send(text: str) -> None:
            self._texts = {**self._texts, field.name: text}
            self._typed(field.name, text)

        if field.levels:
            return Choice(field.name, "", send, {level: level for level in field.levels})
        tip = say("{name}: trained on {span}", name=field.name, span=field.span)
        editor = described(QLineEdit(), field.name, str(tip))
        if field.kind is Kind.DATE:
            editor.setMinimumWidth(editor.fontMetrics().horizontalAdvance(field.example + "000"))
        editor.textEdited.connect(send)
        return editor


class PredictPanel(View):
    waits = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.form = CaseForm(driver.session, lambda *typed: type_value(self.study, *typed))
        self.setLayout(row(self.form))

    def inputs(self) -> tuple[object, ...]:
        return self.study.figures, self.study.view.typed_case

    def refresh(self) -> None:
        self.form.show_answer(answer_on_show(self.study), self.study.view.typed_case)


_EQUATION_LETTERS = 240


class SavedModelDialog(SideDialog):
    def __init__(self, session: Session, name: str, model: TrainedModel) -> None:
        super().__init__(name)
        names, values = (
            [term.factor for term in model.terms],
            [model.intercept, *model.coefficients],
        )
        training = model.training
        summary = say(
            "Epoch {epoch} of a run on {rows} rows: {outcome}.",
            epoch=training.epochs,
            rows=training.rows_used,
            outcome=OUTCOMES[training.outcome],
        )
        typed: dict[str, str] = {}

        def predict(name: str, text: str) -> None:
            typed[name] = text
            self.form.show_answer(answer(model, typed), typed)

        self.form: CaseForm = CaseForm(session, predict)
        self.form.show_answer(answer(model, typed), typed)
        layout = column(
            label(
                equation(model.fitted_name, names, values, _EQUATION_LETTERS), "title", wrap=True
            ),
            label(summary, "muted", wrap=True),
            self.form,
            self.buttons,
            margin=14,
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.size_in_lines(36, 21)
