"""Predictions from the epoch on show."""

from explorer.gui.controls.case_form import CaseForm
from explorer.gui.controls.widgets import row
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.session.predicting import answer_on_show, type_value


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
