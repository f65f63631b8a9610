"""Predictions from the epoch on show."""

from explorer.gui.panels.case_form import CaseForm
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import row
from explorer.model.descent import Outcome
from explorer.study.predict.trained import model_on_show


class PredictPanel(View):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.form = CaseForm(state, lambda case: state.look(case=case))
        self.setLayout(row(self.form))

    def inputs(self) -> tuple[object, ...]:
        moment = self.desk.runs.moment
        return moment, moment and moment.run.outcome

    def refresh(self) -> None:
        moment = self.desk.runs.moment
        usable = moment and moment.outcome is not Outcome.DIVERGED
        self.form.show_model(model_on_show(moment) if moment and usable else None)
