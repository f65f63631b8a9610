"""What the Model pages share: advice with its button, and a table with its caption."""

from collections.abc import Callable, Mapping

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.grids import GridView
from explorer.gui.view import Driver, View
from explorer.session.pages.advice import Advice
from explorer.session.study import OpenStudy
from explorer.study.explain.coefficients import TextTable


class AdviceRow(View):
    """A sentence and its button, which take no room while there is no advice."""

    def __init__(
        self, driver: Driver, advice: Callable[[OpenStudy], Advice | None], remedy: bool = False
    ) -> None:
        super().__init__(driver)
        self._advice, self._remedy = advice, remedy
        self.text, self._bulb = ui.paragraph(), ui.label()
        self.button = ui.keyboard_focus_only(ui.button("", self._act))
        self._bulb.setPixmap(theme.icon("lightbulb-on-outline", "accent").pixmap(20))
        line = ui.row(self._bulb, self.text, self.button, margin=(6, 3, 6, 3), grow=self.text)
        self._line = ui.holding(line)
        self.setLayout(ui.row(self._line))

    def inputs(self) -> tuple[object, ...]:
        advice = self._advice(self.study)
        return (advice.sentence, advice.button, advice.act is None) if advice else ()

    def refresh(self) -> None:
        advice = self._advice(self.study)
        self._line.setVisible(advice is not None)
        if advice:
            ui.with_role(self.text, "muted" if self._remedy and not advice.act else "")
            self.text.setText(str(advice.sentence))
            self._bulb.setVisible(self._remedy and advice.act is not None)
            ui.show_text(self.button, advice.act and advice.button)
            self.button.setToolTip(ui.tooltip(advice.tip) if advice.tip else "")
            self.button.setAccessibleDescription(str(advice.sentence))

    def _act(self) -> None:
        advice = self._advice(self.study)  # asked anew, as a held action would hold its run
        if advice and advice.act and str(advice.sentence) == self.text.text():
            advice.act()


class TablePanel(View):
    """A table of words, with a caption under it."""

    def __init__(self, driver: Driver, name: str, tips: Mapping[str, str] | None = None) -> None:
        super().__init__(driver)
        self.table, self.caption = GridView(name, tips or {}), ui.label(role="caption", wrap=True)
        self.footer = ui.row(self.caption, margin=(6, 0, 6, 2), grow=self.caption)
        self.setLayout(ui.column(self.table, self.footer, gap=2, grow=self.table))

    def show_table(self, grid: TextTable | None, caption: object = "") -> None:
        self.table.show_grid(grid or TextTable(("",), ()))
        self.caption.setText(str(caption))

    def release(self) -> None:
        self.show_table(None)
