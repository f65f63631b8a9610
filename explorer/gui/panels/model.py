"""The equation, θ and the metrics; and the statistics of the exact answer."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from explorer.gui.grids import GridView, grid_html, muted
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import column, icon_button, label, row, tooltip, with_role
from explorer.messages import _, say
from explorer.study.explain.coefficients import (
    TextTable,
    equation_at,
    metrics_grid,
    statistics,
    theta_grid,
)
from explorer.study.explain.metrics import quick_metrics

_NOTHING = TextTable(("",), ())


class ModelPanel(View):
    def __init__(self, state: State, copies: list[QAction]) -> None:
        super().__init__(state)
        self.equation = label(role="title", wrap=True)
        self.equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        copy = icon_button("content-copy", _("Copy the equation"), lambda: None)
        menu = QMenu(copy)
        menu.addActions(copies)
        copy.setMenu(menu)
        copy.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        tips = (
            _("θ₀ is the bias: the prediction where every feature is 0."),
            _("What the descent moves. With normalized features it is no real-world slope."),
            _("The same model in the data's own units: the change in the target per unit."),
            _("The least-squares answer in real units, which the descent should reach."),
        )
        self.theta = GridView(_("Table of θ"), tips)
        self.metrics = label(rich=True)
        self.metrics.setMinimumWidth(1)
        self.metrics.setToolTip(
            tooltip(
                _(
                    "R² is the share of the target's variance that the model explains. RMSE and "
                    "MAE are typical errors, in the target's units."
                )
            )
        )
        heading = row(self.equation, copy)
        heading.setStretch(0, 1)
        heading.setContentsMargins(6, 4, 2, 0)
        self.setLayout(column(heading, self.theta, self.metrics, gap=2))

    def inputs(self) -> tuple[object, ...]:
        return self.desk.runs.reading() or self.desk.moment, self.width()

    def refresh(self) -> None:
        moment = self.desk.moment
        if moment is None:
            self.equation.clear()
            self.metrics.clear()
            self.theta.show_grid(_NOTHING)
            return
        dataset = moment.run.dataset
        two_lines = int(1.7 * self.width() / self.fontMetrics().horizontalAdvance("0"))
        equation = equation_at(moment, two_lines - (0 if self.desk.runs.moment else 16))
        if self.desk.runs.moment is None:
            equation = str(say("Before training: {equation}", equation=equation))
        with_role(self.equation, "title" if self.desk.runs.moment else "muted").setText(equation)
        self.theta.show_grid(theta_grid(moment))
        html = grid_html(metrics_grid(quick_metrics(moment), dataset.selection.target), "100%")
        if dataset.train.sampled:
            rows = len(dataset.train.sample_y)
            html += muted(say("MAE is estimated from {rows} rows; exports use all.", rows=rows))
        self.metrics.setText(html)


class StatisticsPanel(View):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        interval = _("The true coefficient lies between these two, with 95% confidence.")
        tips = (
            _("θ₀ is the bias: the prediction where every feature is 0."),
            _("The least-squares answer in real units, which the descent should reach."),
            _("How much this coefficient would vary from one sample of rows to another."),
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
        moment = self.desk.moment
        return (moment and moment.run,)

    def refresh(self) -> None:
        moment = self.desk.moment
        found = statistics(moment.run) if moment else None
        self.table.show_grid(found.grid if found else _NOTHING)
        self.remarks.setText(" ".join(map(str, found.remarks)) if found else "")
