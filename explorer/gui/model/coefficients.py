"""The equation, θ and the metrics; and the statistics of the exact answer."""

from html import escape

from PySide6.QtGui import QResizeEvent

from explorer.gui.actions import Actions
from explorer.gui.controls.grids import GridView
from explorer.gui.controls.layouts import column, row
from explorer.gui.controls.text import FittedLabel, grid_html, muted
from explorer.gui.controls.widgets import label, link, menu_button, tooltip
from explorer.gui.model.advice import AdviceRow
from explorer.gui.view import Driver, View
from explorer.messages import _, say, shortened
from explorer.session.commands import COPIES
from explorer.session.core import edits
from explorer.session.pages.coefficients import (
    diagnosis_on_show,
    penalized,
    scores_on_show,
    validated_on_show,
    validation_advice,
)
from explorer.study.explain.coefficients import TextTable, equation_at, theta_grid
from explorer.study.explain.earlier import side_by_side
from explorer.study.explain.statistics import PENALIZED, statistics

_NOTHING = TextTable(("",), ())


class EquationLine(View):
    def __init__(self, driver: Driver, lines: int = 2) -> None:
        super().__init__(driver)
        self.text, self._lines = FittedLabel(lines + 0.2), lines
        self.setLayout(row(self.text))
        self.setContentsMargins(6, 0, 6, 0)

    def inputs(self) -> tuple[object, ...]:
        return self.study.figures, self.width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.touch()

    def refresh(self) -> None:
        moment, trained = self.study.drawn, self.study.moment is not None
        room = int(0.9 * self._lines * self.width() / self.fontMetrics().horizontalAdvance("0"))
        equation = equation_at(moment, room - (0 if trained else 16)) if moment else ""
        if moment and not trained:
            equation = str(say("Before training: {equation}", equation=equation))
        glued = equation.replace(" + ", " +\xa0").replace(" − ", " −\xa0")  # a sign ends no line
        self.text.show_html(f"<b>{escape(glued)}</b>" if trained else muted(glued), equation)


class SummaryPanel(View):
    """The equation beside the metrics."""

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__(driver)
        self.equation = EquationLine(driver, lines=3)
        copy = menu_button(
            "content-copy",
            _("Copy the equation"),
            lambda menu: menu.addActions(actions.group(COPIES)),
        )
        self.metrics = label(rich=True)
        tip = _(
            "R² is the share of the target's variance that the model explains. RMSE and "
            "MAE are typical errors, in the target's units."
        )
        validated = _(
            "Validated errors are those of the exact answer: each fold of the training rows "
            "(10, unless set under More) is predicted by a fit to the others."
        )
        self.metrics.setToolTip(tooltip(tip) + tooltip(validated))
        self.advice = AdviceRow()
        self.advice.setContentsMargins(6, 0, 4, 2)
        layout = row(self.equation, copy, self.metrics)
        layout.setStretch(0, 1)
        self.setLayout(column(layout, self.advice, gap=2))

    def inputs(self) -> tuple[object, ...]:
        advice = validation_advice(self.study)
        return self.study.figures, validated_on_show(self.study), advice and advice.sentence

    def release(self) -> None:
        self.advice.show_advice(None)

    def refresh(self) -> None:
        self.metrics.clear()
        self.advice.show_advice(validation_advice(self.study))
        if moment := self.study.drawn:
            dataset = moment.run.dataset
            html = grid_html(scores_on_show(self.study, moment))
            if dataset.train.sampled:
                rows = len(dataset.train.sample_y)
                html += muted(say("MAE is estimated from {rows} rows; exports use all.", rows=rows))
            self.metrics.setText(html)


class CoefficientsPanel(View):
    waits = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        tips = (
            _("θ₀ is the bias: the prediction where every feature is 0."),
            _("What the descent moves. With normalized features it is no real-world slope."),
            _("The same model in the data's own units: the change in the target per unit."),
            _("The least-squares answer in real units, which the descent should reach."),
        )
        self.table = GridView(_("Table of θ"), tips)
        self.remark = label(PENALIZED, "caption", wrap=True)
        self.remark.setContentsMargins(6, 0, 6, 2)
        self.setLayout(column(self.table, self.remark, gap=2))

    def inputs(self) -> tuple[object, ...]:
        return (self.study.figures,)

    def refresh(self) -> None:
        self.remark.setVisible(penalized(self.study))
        self.table.show_grid(theta_grid(self.study.drawn) if self.study.drawn else _NOTHING)


class StatisticsPanel(View):
    waits = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        interval = _("The true coefficient lies between these two, with 95% confidence.")
        tips = (
            _("θ₀ is the bias: the prediction where every feature is 0."),
            _("The least-squares answer in real units, which the descent should reach."),
            _("How much this coefficient would vary from one sample of rows to another."),
            _("The standard error by HC3, which holds even where the errors' spread is uneven."),
            _("The chance of a coefficient this far from 0 if the true one were 0."),
            _("Variance inflation factor. Above 10, the other features nearly repeat this one."),
            interval,
            interval,
        )
        self.table = GridView(_("Statistics of the exact answer"), tips)
        self.remarks = label(role="caption", wrap=True)
        self.remarks.setContentsMargins(6, 0, 6, 2)
        self.setLayout(column(self.table, self.remarks, gap=2))

    def inputs(self) -> tuple[object, ...]:
        moment = self.study.drawn
        return (moment.run, diagnosis_on_show(self.study)) if moment else ()

    def refresh(self) -> None:
        moment = self.study.drawn
        found = statistics(moment.run, diagnosis_on_show(self.study)) if moment else None
        self.table.show_grid(found.grid if found else _NOTHING)
        self.remarks.setText(" ".join(map(str, found.remarks)) if found else "")


class EarlierPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.table = GridView(_("Old and new coefficients"))
        self.caption = label(role="caption", wrap=True)
        tip = _("Stop comparing with the old file")
        self.close_link = link(_("close"), lambda: self.study.edit(edits.forget_earlier), tip)
        footer = row(self.caption, self.close_link)
        footer.setContentsMargins(6, 0, 6, 2)
        footer.setStretch(0, 1)
        self.setLayout(column(self.table, footer, gap=2))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.earlier, self.study.preparation.preview

    def refresh(self) -> None:
        earlier, run = self.study.document.earlier, self.study.preparation.preview
        if not (earlier and run):
            self.table.show_grid(TextTable(("",), ()))
            self.caption.clear()
            return
        self.table.show_grid(side_by_side(earlier, run))
        caption = say(
            "Exact answers in real units. Old: {old}, {old_rows} rows. "
            "New: {new}, {new_rows} rows.",
            old=shortened(earlier.file, 32),
            old_rows=earlier.rows,
            new=shortened(run.dataset.table.source.name, 32),
            new_rows=run.dataset.train.count,
        )
        self.caption.setText(str(caption))
