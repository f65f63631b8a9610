"""The Choose pages: the list of models, the penalty with its λ, and the confusion matrix."""

from collections.abc import Callable
from itertools import zip_longest
from math import inf

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QStackedWidget

from explorer.gui.controls import ui
from explorer.gui.controls.fields import Segments
from explorer.gui.controls.sliders import TrackSlider
from explorer.gui.controls.text import grid_html
from explorer.gui.model.parts import AdviceRow
from explorer.gui.plots.plot_card import PlotCard
from explorer.gui.view import Driver, View, ViewToggle
from explorer.messages import _, format_number, say, shortened
from explorer.model.penalties import NO_PENALTY, PENALTIES
from explorer.model.settings import AUTO
from explorer.session.editing.settings import DECLARED
from explorer.session.pages import lambda_path, models
from explorer.session.pages.lambda_path import LAMBDA_PLOTS
from explorer.session.pages.threshold import decisions_on_show, threshold_on_show

_FIGURE_LETTERS, _BUTTON_LETTERS = 36, 14


class ModelCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._act: Callable[[], object] | None = None
        self.title, self.changes = ui.label(role="title"), ui.paragraph()
        self.error, self.detail = ui.label(role="title"), ui.narrowable(ui.label(role="caption"))
        self.standing = ui.label(role="caption", wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.button = ui.keyboard_focus_only(ui.button("", lambda: self._act and self._act()))
        figures = ui.holding(ui.column(self.error, self.bar, self.standing, ui.STRETCH, gap=2))
        letter = self.fontMetrics().averageCharWidth()
        figures.setFixedWidth(_FIGURE_LETTERS * letter)
        self.button.setMinimumWidth(_BUTTON_LETTERS * letter)
        top = ui.row(self.title, self.detail, grow=self.detail)
        words = ui.column(top, self.changes, ui.STRETCH, gap=1)
        end = ui.column(self.button, ui.STRETCH)
        self.setLayout(ui.row(words, figures, end, margin=(8, 5, 8, 5), gap=16, grow=words))

    def show_line(self, line: models.ModelLine | None, worst: float = 0.0) -> None:
        """Show a model, with a bar for its share of the worst error."""
        self._act = line.use if line else None
        self.setVisible(line is not None)
        if line:
            ui.with_role(self, "card" if line.use else "chosen")
            figure = format_number(line.error, 5)
            error = _("validated {score} {error}", score=line.score, error=figure)
            self.title.setText(shortened(line.title))
            self.detail.setText(str(line.size))
            self.changes.setText(line.description)
            known = line.error is not None and line.error < inf
            self.error.setText(error if known else _("not validated"))
            self.standing.setText(str(line.standing))
            self.bar.setVisible(line.comparable)
            share = (line.error or 0) / worst if line.comparable and 0 < worst < inf else 0
            self.bar.setValue(round(100 * share))
            self.bar.setAccessibleName(error)
            self.button.setText(_("Use this") if line.use else _("In use"))
            self.button.setEnabled(line.use is not None)
            self.button.setAccessibleDescription(f"{line.title}: {error}")


class ModelsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.status = AdviceRow(driver, models.status)
        self.caution = ui.label(role="caption", wrap=True)
        self.lines: list[ModelCard] = []
        self._list = ui.column(gap=4)
        found = ui.column(self._list, self.caution, margin=6, gap=6)
        found.addStretch(1)  # else the lines share the spare room
        self.setLayout(ui.column(self.status, ui.scrolling(found), gap=0))

    def inputs(self) -> tuple[object, ...]:
        return (
            models.comparison_on_show(self.study),
            models.findings_on_show(self.study),
            self._coming,
        )

    @property
    def _coming(self) -> bool:
        return self.study.preparation.pending or self.study.derived(models.COMPARISON).pending

    def refresh(self) -> None:
        study, found = self.study, models.lines(self.study)
        ui.with_role(self.status.button, "" if models.findings_on_show(study) else "ready")
        if not found and self._coming:
            return  # the list stays until the next one comes
        self.caution.setText(str(models.caution(study)) if found[1:] else "")
        ui.grow_to(len(found), self.lines, ModelCard, self._list)
        worst = max((line.error or 0 for line in found if line.comparable), default=0)
        for each, line in zip_longest(self.lines, found):
            each.show_line(line, worst)

    def release(self) -> None:
        for each in self.lines:
            each.show_line(None)


class PenaltyControls(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        titles = {NO_PENALTY: say("no penalty")} | {n: p.title for n, p in PENALTIES.items()}
        self.kinds = Segments(titles, lambda name: lambda_path.choose_penalty(self.study, name))
        self.kinds.setToolTip(ui.tooltip(DECLARED["penalty"].help))
        self.slider = ui.described(TrackSlider(), _("Strength λ"), str(DECLARED["lam"].help))
        # It has a step for each λ of the path, weakest first.
        self.slider.actionTriggered.connect(self._slide)
        self.slider.sliderReleased.connect(lambda: lambda_path.drop_lam(self.study))
        self.value = ui.label(role="title")
        self.value.setFixedWidth(ui.digits(self, 19))
        self.sentence = ui.label(wrap=True)
        self.best = ui.link(
            "",
            lambda: lambda_path.choose_lam(self.study, AUTO),
            _("Use the λ with the least error."),
        )
        tip = _("Use the largest λ whose error is within one standard error of the least.")
        self.simplest = ui.link("", self._simplify, tip)
        self.advice = AdviceRow(driver, lambda_path.penalty_advice)
        tip = _("Plot each θ against λ, and the cost surface with the penalty's budget.")
        self.more = ViewToggle(driver, "lambda_paths", _("Paths and surface"), tip)
        choice = ui.row(self.kinds, self.slider, self.value, self.more)
        figures = ui.row(self.sentence, self.best, self.simplest, grow=self.sentence)
        self.setLayout(ui.column(choice, figures, self.advice, margin=(6, 2, 6, 2), gap=3))

    def inputs(self) -> tuple[object, ...]:
        study = self.study
        choices = study.document.selection, study.document.settings, study.view.lam_in_hand
        return lambda_path.path_on_show(study), *choices, lambda_path.penalty_sentence(study)

    def refresh(self) -> None:
        study, path = self.study, lambda_path.path_on_show(self.study)
        self.kinds.choose(study.document.settings.penalty)
        self.sentence.setText(str(lambda_path.penalty_sentence(study)))
        self.slider.setEnabled(path is not None)
        for mark in (self.best, self.simplest, self.more):
            mark.setVisible(path is not None)
        if path is None:
            self.value.clear()
            self.slider.marks = None
            return
        lam, curve = lambda_path.lam_on_show(study, path), path.curve
        automatic = study.document.settings.lam == AUTO and not study.view.lam_in_hand
        auto = _("auto")
        self.value.setText(f"λ = {format_number(lam, 3)}" + f" ({auto})" * automatic)
        self.best.setText(_("least error: λ {lam}", lam=path.best))
        self.simplest.setText(_("within 1 s.e.: λ {lam}", lam=path.simplest))
        last = len(path.lams) - 1
        self.slider.setMaximum(last)
        self.slider.marks = [last - curve.best, last - curve.simplest]
        if not self.slider.isSliderDown():
            self.slider.setValue(last - path.place_of(lam))
        self.slider.update()

    def _slide(self) -> None:
        lambda_path.hold_lam(self.study, self.slider.maximum() - self.slider.sliderPosition())
        if not self.slider.isSliderDown():
            lambda_path.drop_lam(self.study, by_key=True)

    def _simplify(self) -> None:
        if path := lambda_path.path_on_show(self.study):
            lambda_path.choose_lam(self.study, path.simplest)


class PenaltyPage(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        paths, curve, fit, surface = (PlotCard(driver, plot) for plot in LAMBDA_PLOTS)
        left = ui.Splitter("along λ", ui.DOWN, {curve: 50, paths: 50})
        right = ui.Splitter("at λ", ui.DOWN, {fit: 50, surface: 50})
        self._plots = ui.Splitter("λ", ui.ACROSS, {left: 50, right: 50})
        invitation = ui.label(
            _(
                "A model with many terms can fit the noise in its training rows. A penalty makes "
                "large θ costly: ridge shrinks them all, and lasso sets the weak ones to 0. Its "
                "strength λ is chosen by the error on rows that the fit has not seen."
            ),
            "muted",
            wrap=True,
        )
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        invitation.setContentsMargins(120, 0, 120, 0)
        self._invitation, self._stack = ui.card(invitation), QStackedWidget()
        self._stack.addWidget(self._invitation)
        self._stack.addWidget(self._plots)
        self.setLayout(ui.column(ui.card(PenaltyControls(driver)), self._stack, grow=self._stack))

    def inputs(self) -> tuple[object, ...]:
        return (self.study.document.settings.penalty,)

    def refresh(self) -> None:
        penalized = self.study.document.settings.penalty != NO_PENALTY
        self._stack.setCurrentWidget(self._plots if penalized else self._invitation)


class ConfusionPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.matrix, self.sentence = ui.label(rich=True), ui.paragraph()
        self.setLayout(ui.column(self.matrix, self.sentence, ui.STRETCH, margin=6, gap=8))

    def inputs(self) -> tuple[object, ...]:
        return decisions_on_show(self.study), threshold_on_show(self.study)

    def refresh(self) -> None:
        found, threshold = decisions_on_show(self.study), threshold_on_show(self.study)
        self.matrix.setText(grid_html(found.grid(threshold)) if found else "")
        self.sentence.setText(str(found.sentence(threshold)) if found else "")
