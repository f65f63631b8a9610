"""Type a new case, and get its prediction."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.gui.controls.choices import Choice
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
from explorer.messages import _, at_most, distinct_names, format_number, say
from explorer.session import saving
from explorer.session.predicting import Answer, text_of
from explorer.session.session import Session
from explorer.study.predict.prediction import Field, fields
from explorer.study.predict.trained import TrainedModel

_MOST_EDITORS = 150  # more would freeze the window, and are better given in a file


class CaseForm(QWidget):
    def __init__(self, session: Session, typed: Callable[[str, str], None]) -> None:
        super().__init__()
        self._typed = typed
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
            lambda: saving.predict_a_file(session, self._model) if self._model else None,
            _("Predict every row of a table. Its columns are matched by name."),
        )
        result = column(self._target, self.answer, self.interval, self.warning, STRETCH, gap=2)
        layout = row(self._area, column(scrolling(result), self._file, gap=2), margin=6, gap=12)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)

    def show_answer(self, answer: Answer, typed: Mapping[str, str]) -> None:
        self._model, case = answer.model, answer.case
        self._file.setEnabled(answer.model is not None)
        if (wanted := fields(answer.model) if answer.model else []) != self._fields:
            self._list(wanted, typed)
        self._target.setText(str(answer.caption))
        self.answer.setText(format_number(case.prediction) if case else "")
        self.interval.setText(str(answer.interval or ""))
        warnings = " ".join(map(str, case.warnings[:2])) if case else ""
        with_role(self.warning, "refused" if answer.refusal else "warning")
        self.warning.setText(str(answer.refusal or warnings))

    def _list(self, wanted: list[Field], typed: Mapping[str, str]) -> None:
        shown = wanted[:_MOST_EDITORS]
        self._fields = wanted
        self.editors = [self._editor(field, text_of(field, typed)) for field in shown]
        names = distinct_names([field.name for field in shown], at_most(20))
        layout = form(*zip(names, self.editors, strict=True))
        if len(shown) < len(wanted):
            layout.addRow(
                label(_("The other features take their typical values."), "muted", wrap=True)
            )
        self._area.setWidget(holding(layout, "sheet"))

    def _editor(self, field: Field, text: str) -> QLineEdit | Choice:
        send = partial(self._typed, field.name)
        if field.levels:
            choice = Choice(field.name, "", send, {level: level for level in field.levels})
            choice.choose(text)
            return choice
        tip = say("{name}: trained on {span}", name=field.name, span=field.span)
        editor = described(QLineEdit(text), field.name, str(tip))
        editor.textEdited.connect(lambda typed: send(typed))
        return editor
