"""Normalization, α and epochs, with the forecast for them."""

from explorer.gui.controls.alpha_slider import AlphaSlider
from explorer.gui.controls.choices import Choice
from explorer.gui.controls.fitted import FittedLabel
from explorer.gui.controls.grids import coloured, muted
from explorer.gui.controls.widgets import (
    STRETCH,
    check_box,
    column,
    described,
    form,
    label,
    link,
    row,
)
from explorer.gui.driver import Driver
from explorer.gui.side.settings_view import SettingsView
from explorer.messages import _, format_number, say
from explorer.model.scaling import RAW, SCALINGS
from explorer.session.setting_values import DECLARED
from explorer.study.explain.advice import alpha_scale, forecast_sentence


class TrainingPanel(SettingsView):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.normalize = check_box(
            _("Normalize"),
            _("Bring the features to a like scale, so that one α suits them all."),
            lambda on: self.study.set("scaling", self.scaling.value if on else RAW),
        )
        self.scaling = Choice(
            str(DECLARED["scaling"].title),
            str(DECLARED["scaling"].help),
            lambda name: self.study.set("scaling", name),
            {name: method.title for name, method in SCALINGS.items() if name != RAW},
        )
        alpha = self.field("alpha")
        self.slider = described(AlphaSlider(), _("Learning rate α"), str(DECLARED["alpha"].help))
        self.slider.actionTriggered.connect(lambda: self._set_alpha(self.slider.alpha, typing=True))
        self.slider.sliderReleased.connect(lambda: self.study.end_gesture())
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
        self.forecast = FittedLabel(2.4)
        fields = form((_("Rate α"), alpha))
        fields.addRow(column(self.slider, row(STRETCH, self.fastest, self.limit), gap=0))
        fields.addRow(label(_("Epochs")), self.field("epochs"))
        heading = label(_("TRAINING"), "heading")
        heading.setContentsMargins(0, 6, 0, 0)
        self.setLayout(
            column(heading, row(self.normalize, self.scaling), fields, self.forecast, gap=6)
        )

    def inputs(self) -> tuple[object, ...]:
        return self._hides_advice, *super().inputs()

    @property
    def _hides_advice(self) -> bool:
        return bool(self.study.view.lesson and self.study.view.lesson.hides_advice)

    def refresh(self) -> None:
        super().refresh()
        preview, scaling = self.study.preparation.preview, self.study.document.settings.scaling
        plan = preview.plan if preview else None
        self.normalize.setChecked(scaling != RAW)
        self.scaling.setEnabled(scaling != RAW)
        self.scaling.choose(scaling)
        scale = alpha_scale(plan) if plan else None
        self.slider.show_alpha(scale, plan.rule.alpha if plan else 0.0, self._hides_advice)
        fastest, limit, digits = (
            (scale.fastest, scale.limit, scale.digits) if scale else (None, None, 1)
        )
        quickest, largest = (format_number(a, digits) if scale else "…" for a in (fastest, limit))
        self.fastest.setText(str(say("fastest {alpha}", alpha=quickest)))
        limited = say("limit {alpha}", alpha=largest)
        self.limit.setText(str(say("no limit") if scale and limit is None else limited))
        self.fastest.setEnabled(fastest is not None)
        self.fastest.setVisible(fastest is not None or scale is None)
        self.limit.setEnabled(limit is not None)
        if self._hides_advice:
            for mark in (self.fastest, self.limit):
                mark.setText(" ")  # keeps its height
                mark.setEnabled(False)
        if obstacle := self.study.obstacle:
            self.forecast.show_html(coloured(obstacle, "bad"), str(obstacle))
        else:
            sentence = forecast_sentence(plan) if plan else say("The forecast is being prepared…")
            if self._hides_advice:
                sentence = say("The lesson hides the forecast for now.")
            self.forecast.show_html(muted(sentence), str(sentence))

    def _set_alpha(self, alpha: float | None, typing: bool = False) -> None:
        if alpha:
            self.study.set("alpha", alpha, typing=typing)
