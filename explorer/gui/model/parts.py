"""What the Model pages share: advice with its button, a table with its caption, and a tick box."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from explorer.gui import theme
from explorer.gui.controls.grids import GridView
from explorer.gui.controls.layouts import column, row
from explorer.gui.controls.widgets import (
    button,
    check_box,
    keyboard_focus_only,
    label,
    literal,
    paragraph,
    tooltip,
    with_role,
)
from explorer.gui.view import Driver, View
from explorer.session.pages.advice import Advice
from explorer.session.study import OpenStudy
from explorer.study.explain.coefficients import TextTable


class AdviceRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._act: Callable[[], object] | None = None
        self.text = paragraph()
        self.button = keyboard_focus_only(button("", lambda: self._act and self._act()))
        self._bulb = label()
        self._bulb.setPixmap(theme.icon("lightbulb-on-outline", "accent").pixmap(20))
        self.setLayout(row(self._bulb, self.text, self.button, grow=self.text))

    def show_advice(self, advice: Advice | None, remedy: bool = False) -> None:
        self._act = advice.act if advice else None
        self.setVisible(advice is not None)
        if advice:
            self.text.setText(str(advice.sentence))
            with_role(self.text, "muted" if remedy and not advice.act else "")
            self._bulb.setVisible(remedy and advice.act is not None)
            self.button.setText(literal(advice.button or ""))
            self.button.setToolTip(tooltip(advice.tip) if advice.tip else "")
            self.button.setAccessibleDescription(str(advice.sentence))
            self.button.setVisible(advice.act is not None)


class AdviceView(View):
    def __init__(self, driver: Driver, advice: Callable[[OpenStudy], Advice], lines: int) -> None:
        super().__init__(driver)
        self._advice, self.row = advice, AdviceRow()
        self.row.setMinimumHeight(lines * self.fontMetrics().height())  # so that nothing moves
        self.setLayout(column(self.row, margin=6))

    def inputs(self) -> tuple[object, ...]:
        advice = self._advice(self.study)
        return advice.sentence, advice.button

    def refresh(self) -> None:
        self.row.show_advice(self._advice(self.study))

    def release(self) -> None:
        self.row.show_advice(None)


class TablePanel(View):
    """A table of words, with a caption under it."""

    def __init__(self, driver: Driver, name: str, tips: Mapping[str, str] | None = None) -> None:
        super().__init__(driver)
        self.table, self.caption = GridView(name, tips or {}), label(role="caption", wrap=True)
        self.footer = row(self.caption, margin=(6, 0, 6, 2), grow=self.caption)
        self.setLayout(column(self.table, self.footer, gap=2, grow=self.table))

    def show_table(self, grid: TextTable | None, caption: object = "") -> None:
        self.table.show_grid(grid or TextTable(("",), ()))
        self.caption.setText(str(caption))

    def release(self) -> None:
        self.show_table(None)


class Tick(View):
    """A tick box for a field of the view state."""

    def __init__(self, driver: Driver, field: str, title: str, tip: str) -> None:
        super().__init__(driver)
        self._field = field
        self.box = check_box(title, tip, lambda on: self.study.look(**{field: on}))
        self.setLayout(row(self.box))

    def inputs(self) -> tuple[object, ...]:
        return (getattr(self.study.view, self._field),)

    def refresh(self) -> None:
        self.box.setChecked(getattr(self.study.view, self._field))
