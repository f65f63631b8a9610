"""A model file, opened and used without its training data."""

from explorer.gui.panels.case_form import CaseForm
from explorer.gui.panels.dialog import SideDialog
from explorer.gui.state import State
from explorer.gui.widgets import column, label
from explorer.messages import say
from explorer.study.explain.coefficients import equation
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import OUTCOMES

_EQUATION_LETTERS = 240


class SavedModelDialog(SideDialog):
    def __init__(self, state: State, name: str, model: TrainedModel) -> None:
        super().__init__(name)
        names, values = [term.name for term in model.terms], [model.intercept, *model.coefficients]
        training = model.training
        summary = say(
            "Epoch {epoch} of a run on {rows} rows: {outcome}.",
            epoch=training.epochs,
            rows=training.rows_used,
            outcome=OUTCOMES[training.outcome],
        )
        self.form = CaseForm(state, lambda case: None)
        self.form.show_model(model)
        layout = column(
            label(equation(model.target, names, values, _EQUATION_LETTERS), "title", wrap=True),
            label(summary, "muted", wrap=True),
            self.form,
            self.buttons,
            margin=14,
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.size_in_lines(36, 21)
