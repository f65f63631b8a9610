"""The Penalty page: the choice of a penalty, the λ slider, and the plots that follow it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from explorer.gui.controls.choices import Segments
from explorer.gui.controls.layouts import ACROSS, DOWN, Splitter, card, column, row
from explorer.gui.controls.sliders import TrackSlider
from explorer.gui.controls.widgets import described, label, link, tooltip
from explorer.gui.model.parts import AdviceRow
from explorer.gui.plots.plot_card import PlotCard
from explorer.gui.view import Driver, Switch, View
from explorer.messages import _, format_number, say
from explorer.model.penalties import NO_PENALTY, PENALTIES
from explorer.model.settings import AUTO
from explorer.session.editing.settings import DECLARED
from explorer.session.pages import lambda_path as page
from explorer.session.pages.lambda_path import LAMBDA_PLOTS


class PenaltyControls(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        titles = {NO_PENALTY: say("no penalty")} | {n: p.title for n, p in PENALTIES.items()}
        self.kinds = Segments(titles, lambda name: page.choose_penalty(self.study, name))
        self.kinds.setToolTip(tooltip(DECLARED["penalty"].help))
        self.slider = described(TrackSlider(), _("Strength λ"), str(DECLARED["lam"].help))
        # It has a step for each λ of the path, weakest first.
        self.slider.actionTriggered.connect(self._slide)
        self.slider.sliderReleased.connect(lambda: page.drop_lam(self.study))
        self.value = label(role="title")
        self.value.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 19))
        self.sentence = label(wrap=True)
        self.best = link(
            "", lambda: page.choose_lam(self.study, AUTO), _("Use the λ with the least error.")
        )
        tip = _("Use the largest λ whose error is within one standard error of the least.")
        self.simplest = link("", self._simplify, tip)
        self.advice = AdviceRow(driver, page.penalty_advice)
        tip = _("Plot each θ against λ, and the cost surface with the penalty's budget.")
        self.more = Switch(driver, "lambda_paths", _("Paths and surface"), tip)
        choice = row(self.kinds, self.slider, self.value, self.more)
        figures = row(self.sentence, self.best, self.simplest, grow=self.sentence)
        self.setLayout(column(choice, figures, self.advice, margin=(6, 2, 6, 2), gap=3))

    def inputs(self) -> tuple[object, ...]:
        study = self.study
        choices = study.document.selection, study.document.settings, study.view.lam_in_hand
        return page.path_on_show(study), *choices, page.penalty_sentence(study)

    def refresh(self) -> None:
        study, path = self.study, page.path_on_show(self.study)
        self.kinds.choose(study.document.settings.penalty)
        self.sentence.setText(str(page.penalty_sentence(study)))
        self.slider.setEnabled(path is not None)
        for mark in (self.best, self.simplest, self.more):
            mark.setVisible(path is not None)
        if path is None:
            self.value.clear()
            self.slider.marks = None
            return
        lam, curve = page.lam_on_show(study, path), path.curve
        automatic = study.document.settings.lam == AUTO and not study.view.lam_in_hand
        auto = _("auto")
        self.value.setText(f"λ = {format_number(lam, 3)}" + f" ({auto})" * automatic)
        self.best.setText(str(say("least error: λ {lam}", lam=path.best)))
        self.simplest.setText(str(say("within 1 s.e.: λ {lam}", lam=path.simplest)))
        last = len(path.lams) - 1
        self.slider.setMaximum(last)
        self.slider.marks = [last - curve.best, last - curve.simplest]
        if not self.slider.isSliderDown():
            self.slider.setValue(last - path.place_of(lam))
        self.slider.update()

    def _slide(self) -> None:
        page.hold_lam(self.study, self.slider.maximum() - self.slider.sliderPosition())
        if not self.slider.isSliderDown():
            page.drop_lam(self.study, by_key=True)

    def _simplify(self) -> None:
        if path := page.path_on_show(self.study):
            page.choose_lam(self.study, path.simplest)


class PenaltyPage(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        paths, curve, fit, surface = (PlotCard(driver, plot) for plot in LAMBDA_PLOTS)
        left = Splitter("along λ", DOWN, {curve: 50, paths: 50})
        right = Splitter("at λ", DOWN, {fit: 50, surface: 50})
        self._plots = Splitter("λ", ACROSS, {left: 50, right: 50})
        invitation = label(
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
        self._invitation, self._stack = card(invitation), QStackedWidget()
        self._stack.addWidget(self._invitation)
        self._stack.addWidget(self._plots)
        self.setLayout(column(card(PenaltyControls(driver)), self._stack, grow=self._stack))

    def inputs(self) -> tuple[object, ...]:
        return (self.study.document.settings.penalty,)

    def refresh(self) -> None:
        penalized = self.study.document.settings.penalty != NO_PENALTY
        self._stack.setCurrentWidget(self._plots if penalized else self._invitation)
