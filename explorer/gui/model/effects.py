"""The Effects page: the equation, the scores, and the table of coefficients."""

from html import escape

from PySide6.QtCore import Qt

from explorer.gui.controls import ui
from explorer.gui.controls.text import FittedLabel, grid_html, muted
from explorer.gui.model.parts import AdviceRow, TablePanel
from explorer.gui.view import Driver, View
from explorer.messages import _, say, shortened
from explorer.session.core import edits
from explorer.session.pages import effects as page
from explorer.study.explain.coefficients import equation_at, side_by_side
from explorer.study.run import Need


class EquationLine(View):
    def __init__(self, driver: Driver, lines: int = 2) -> None:
        super().__init__(driver)
        self.text, self._lines = FittedLabel(lines + 0.2), lines
        self.setLayout(ui.row(self.text, margin=(6, 0, 6, 0)))

    def inputs(self) -> tuple[object, ...]:
        return self.study.figures, self.width()

    def refresh(self) -> None:
        moment, trained = self.study.drawn, self.study.moment is not None
        room = int(0.9 * self._lines * self.width() / ui.digits(self))
        equation = equation_at(moment, room - (0 if trained else 16)) if moment else ""
        if moment and not trained:
            equation = _("Before training: {equation}", equation=equation)
        glued = equation.replace(" + ", " +\xa0").replace(" − ", " −\xa0")  # a sign ends no line
        self.text.show_html(f"<b>{escape(glued)}</b>" if trained else muted(glued), equation)


class SummaryPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, lambda study: study.view.enlarged is None)
        ui.with_role(self, "card")
        self.equation = EquationLine(driver, lines=3)
        copy_equation = driver.commands["copy_equation"].trigger
        copy = ui.icon_button("content-copy", _("Copy the equation"), copy_equation)
        self.metrics = ui.label(rich=True)
        tip = _(
            "R² is the share of the target's variance that the model explains. RMSE and "
            "MAE are typical errors, in the target's units."
        )
        validated = _(
            "Validated errors are those of the exact answer: each fold of the training rows "
            "(10, unless set under More) is predicted by a fit to the others."
        )
        classes = _(
            "Log loss is the mean of −log(the probability given to the true class). AUC is the "
            "chance that a positive row is ranked above a negative one."
        )
        self._tips = {Need.AMOUNTS: tip, Need.CLASSES: classes, Need.NOTHING: validated}
        layout = ui.row(self.equation, copy, self.metrics, grow=self.equation)
        self.setLayout(
            ui.column(layout, AdviceRow(driver, page.validation_advice), margin=3, gap=0)
        )

    def inputs(self) -> tuple[object, ...]:
        return (
            self.study.figures,
            page.validated_on_show(self.study),
            page.metrics_on_show(self.study),
        )

    def refresh(self) -> None:
        self.metrics.clear()
        tips = (tip for need, tip in self._tips.items() if self.study.has(need))
        self.metrics.setToolTip("".join(map(ui.tooltip, tips)))
        if moment := self.study.drawn:
            self.metrics.setText(grid_html(page.scores_on_show(self.study, moment)))


class EffectsPanel(TablePanel):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        interval = _("The true coefficient lies between these two, with 95% confidence.")
        tips = {
            _("term"): _("θ₀ is the bias: the prediction where every feature is 0."),
            _("effect"): _("The coefficient in real units: the change for one unit more."),
            _("odds ratio"): _("One unit more multiplies the odds by this ratio."),
            _("rate ratio"): _("One unit more multiplies the count by this ratio."),
            _("95% from"): interval,
            _("95% to"): interval,
            "p": _("The chance of a coefficient this far from 0 if the true one were 0."),
            _("θ (scaled)"): _(
                "What the descent moves. With normalized features it is no real-world slope."
            ),
            _("exact"): _(
                "The coefficient that the descent should reach. The statistics describe this one."
            ),
            _("std. error"): _(
                "How much this coefficient would vary from one sample of rows to another."
            ),
            _("robust error"): _(
                "The standard error by HC3, which holds even where the errors' spread is uneven."
            ),
            _("VIF"): _(
                "Variance inflation factor. Above 10, the other features nearly repeat this one."
            ),
        }
        super().__init__(driver, _("Coefficients"), tips)
        self._folds: list[str | None] = []
        self.search = ui.search_box(_("Find a term"), lambda t: self.study.look(term_filter=t))
        self.footer.addWidget(self.search, alignment=Qt.AlignmentFlag.AlignBottom)
        self.table.clicked.connect(self._refold)
        ui.on_keys(self.table, self._refold, "Space")

    def _refold(self) -> None:
        if (at := self.table.currentIndex().row()) >= 0 and (name := self._folds[at]):
            self.study.look(refolded=self.study.view.refolded ^ {name})
            self.sync()
            self.table.setCurrentIndex(self.table.model().index(at, 0))

    def inputs(self) -> tuple[object, ...]:
        return self.study.figures, self.study.view, page.statistics_on_show(self.study)

    def refresh(self) -> None:
        if found := page.effects_on_show(self.study):
            wanted = self.study.view.term_filter
            self.search.setVisible(len(found.grid.rows) > page.MOST_OPEN or bool(wanted))
            ui.keep_text(self.search, wanted)
            grid, self._folds = page.folded(self.study, found.grid)
            self.show_table(grid, " ".join(map(str, found.remarks)))
        else:
            self.release()


class EarlierPanel(TablePanel):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _("Old and new coefficients"))
        tip = _("Stop comparing with the old file")
        self.close_link = ui.link(_("close"), lambda: self.study.edit(edits.forget_earlier), tip)
        self.footer.addWidget(self.close_link)

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.earlier, self.study.preparation.preview

    def refresh(self) -> None:
        earlier, run = self.study.document.earlier, self.study.preparation.preview
        if not (earlier and run):
            self.release()
            return
        caption = say(
            "Exact answers in real units. Old: {old}, {old_rows} rows. "
            "New: {new}, {new_rows} rows.",
            old=shortened(earlier.file, 32),
            old_rows=earlier.rows,
            new=shortened(run.dataset.table.source.name, 32),
            new_rows=run.dataset.train.count,
        )
        self.show_table(side_by_side(earlier, run), caption)
