"""A model file, opened and used without its training data."""

from explorer.gui.controls.case_form import CaseForm
from explorer.gui.controls.widgets import column, label
from explorer.gui.dialogs.side_dialog import SideDialog
from explorer.messages import say
from explorer.session.predicting import answer
from explorer.session.session import Session
from explorer.study.explain.coefficients import equation
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import OUTCOMES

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
