"""Normalization, α and epochs, with the forecast for them."""

from PySide6.QtCore import Qt

from explorer.gui.choices import Choice
from explorer.gui.panels.alpha_slider import AlphaSlider
from explorer.gui.panels.fields import SettingField
from explorer.gui.setup import Setup
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import (
    STRETCH,
    check_box,
    column,
    described,
    form,
    label,
    link,
    row,
    with_role,
)
from explorer.messages import _, format_number, say
from explorer.model.scaling import RAW, SCALINGS
from explorer.study.explain.advice import alpha_scale, forecast_sentence


class TrainingPanel(View):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.normalize = check_box(
            _("Normalize"),
            _("Bring the features to a like scale, so that one α suits them all."),
            lambda on: self._setup().set("scaling", self.scaling.value if on else RAW),
        )
        self.scaling = Choice(
            _("Scaling"),
            _("Min-max maps each feature to 0–1. Z-score centres it, which is often faster."),
            lambda name: self._setup().set("scaling", name),
            {name: method.title for name, method in SCALINGS.items() if name != RAW},
        )
        tip = _("The size of each step. Too small crawls; too large overshoots and diverges.")
        self.alpha = SettingField(self._setup, "alpha", _("Learning rate α"), tip)
        self.slider = described(AlphaSlider(), _("Learning rate α"), tip)
        self.slider.actionTriggered.connect(lambda: self._set_alpha(self.slider.alpha))
        self.fastest = link(
            "",
            lambda: self._set_alpha(self.slider.scale.fastest if self.slider.scale else None),
            _("Use the α that converges in the fewest epochs."),
        )
        self.limit = link(
            "",
            lambda: self._set_alpha(self.slider.scale.limit if self.slider.scale else None),
            _("Use the α past which the descent can diverge."),
        )
        for mark in (self.fastest, self.limit):
            mark.setMinimumWidth(40)
        tip = _("An epoch is one pass over all the training rows.")
        self.epochs = SettingField(self._setup, "epochs", _("Epochs"), tip, whole=True)
        self.forecast = label(wrap=True)
        self.forecast.setMinimumHeight(2 * self.fontMetrics().height())
        self.forecast.setAlignment(Qt.AlignmentFlag.AlignTop)
        fields = form((_("Rate α"), self.alpha))
        fields.addRow(column(self.slider, row(STRETCH, self.fastest, self.limit), gap=0))
        fields.addRow(label(_("Epochs")), self.epochs)
        heading = label(_("TRAINING"), "heading")
        heading.setContentsMargins(0, 6, 0, 0)
        self.setLayout(
            column(heading, row(self.normalize, self.scaling), fields, self.forecast, gap=6)
        )

    def inputs(self) -> tuple[object, ...]:
        setup = self._setup()
        return setup.settings, setup.preview, setup.obstacle, {**setup.typos}

    def refresh(self) -> None:
        setup = self._setup()
        plan = setup.preview.plan if setup.preview else None
        self.normalize.setChecked(setup.settings.scaling != RAW)
        self.scaling.setEnabled(setup.settings.scaling != RAW)
        self.scaling.choose(setup.settings.scaling)
        self.alpha.show_setting(plan.rule.alpha if plan else None)
        self.epochs.show_setting(plan.epochs if plan else None)
        scale = alpha_scale(plan) if plan else None
        self.slider.show_alpha(scale, plan.rule.alpha if plan else 0.0)
        fastest, limit, digits = (
            (scale.fastest, scale.limit, scale.digits) if scale else (None, None, 1)
        )
        self.fastest.setText(str(say("fastest {alpha}", alpha=format_number(fastest, digits))))
        self.limit.setText(str(say("limit {alpha}", alpha=format_number(limit, digits))))
        self.fastest.setEnabled(fastest is not None)
        self.fastest.setVisible(fastest is not None or scale is None)
        self.limit.setEnabled(limit is not None)
        sentence = forecast_sentence(plan) if plan else say("The forecast is being prepared…")
        self.forecast.setText(str(setup.obstacle or sentence))
        with_role(self.forecast, "refused" if setup.obstacle else "muted")

    def _setup(self) -> Setup:
        return self.desk.setup

    def _set_alpha(self, alpha: float | None) -> None:
        if alpha:
            self._setup().set("alpha", alpha)
