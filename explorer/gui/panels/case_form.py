"""Type a new case, and get its prediction."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.gui import saving
from explorer.gui.choices import Choice
from explorer.gui.state import State
from explorer.gui.widgets import (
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
from explorer.messages import UserError, _, format_number, say, shortened
from explorer.study.predict.prediction import Case, Field, fields, interval_sentence, predict_case
from explorer.study.predict.trained import TrainedModel

_MOST_EDITORS = 150  # more would freeze the window, and are better given in a file


class CaseForm(QWidget):
    def __init__(self, state: State, predicted: Callable[[Case | None], None]) -> None:
        super().__init__()
        self._predicted = predicted
        self._model: TrainedModel | None = None
        self._fields: list[Field] = []
        self.editors: list[QLineEdit | Choice] = []
        self._area = scrolling(column())
        self._target = label(role="muted", wrap=True)
        self.answer = label(role="huge", wrap=True)
        self.interval = label(role="muted", wrap=True)
        self.warning = label(wrap=True)
        self._file = button(
            _("Predict a file…"),
            lambda: saving.predict_a_file(state, self._model) if self._model else None,
            _("Predict every row of a table. Its columns are matched by name."),
        )
        result = column(self._target, self.answer, self.interval, self.warning, STRETCH, gap=2)
        layout = row(self._area, column(scrolling(result), self._file, gap=2), margin=6, gap=12)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)

    def show_model(self, model: TrainedModel | None) -> None:
        self._model = model
        self._file.setEnabled(model is not None)
        wanted = fields(model) if model else []
        if wanted != self._fields:
            typed = wanted[:_MOST_EDITORS]
            self._fields, self.editors = wanted, [self._editor(field) for field in typed]
            names = (shortened(field.name, 18) for field in typed)
            layout = form(*zip(names, self.editors, strict=True))
            if len(typed) < len(wanted):
                layout.addRow(
                    label(_("The other features take their typical values."), "muted", wrap=True)
                )
            self._area.setWidget(holding(layout, "sheet"))
        self._predict()

    def _editor(self, field: Field) -> QLineEdit | Choice:
        if field.levels:
            levels = dict(enumerate(field.levels))
            choice = Choice(field.name, "", lambda code: self._predict(), levels)
            choice.choose(field.typical)
            return choice
        tip = say("{name}: trained on {span}", name=field.name, span=field.span)
        editor = described(QLineEdit(field.example), field.name, str(tip))
        editor.textEdited.connect(self._predict)
        return editor

    def _predict(self) -> None:
        model, case = self._model, None
        for each in (self._target, self.answer, self.interval, self.warning):
            each.clear()
        if model is None:
            self._target.setText(_("Train a model first. A run that diverged predicts nothing."))
        else:
            self._target.setText(str(say("predicted {target}", target=shortened(model.target))))
            try:
                case = predict_case(model, self._values())
            except UserError as error:
                with_role(self.warning, "refused").setText(str(error))
            else:
                self.answer.setText(format_number(case.prediction))
                self.interval.setText(str(interval_sentence(model, case)))
                with_role(self.warning, "warning").setText(" ".join(map(str, case.warnings[:2])))
        self._predicted(case)

    def _values(self) -> dict[str, float]:
        return {field.name: field.typical for field in self._fields} | {
            field.name: editor.value if isinstance(editor, Choice) else field.parse(editor.text())
            for field, editor in zip(self._fields, self.editors, strict=False)
        }
