"""The confusion matrix, which follows the threshold."""

from explorer.gui.controls.layouts import STRETCH, column
from explorer.gui.controls.text import grid_html
from explorer.gui.controls.widgets import label, paragraph
from explorer.gui.view import Driver, View
from explorer.session.pages.threshold import decisions_on_show, threshold_on_show


class ConfusionPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.matrix, self.sentence = label(rich=True), paragraph()
        self.setLayout(column(self.matrix, self.sentence, STRETCH, margin=6, gap=8))

    def inputs(self) -> tuple[object, ...]:
        return decisions_on_show(self.study), threshold_on_show(self.study)

    def refresh(self) -> None:
        found, threshold = decisions_on_show(self.study), threshold_on_show(self.study)
        self.matrix.setText(grid_html(found.grid(threshold)) if found else "")
        self.sentence.setText(str(found.sentence(threshold)) if found else "")
