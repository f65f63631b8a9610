"""The Training and More parts of the side panel, made from the declared settings."""

from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal

from explorer.gui import theme
from explorer.gui.controls.choices import Choice
from explorer.gui.controls.fields import SettingField, field_for
from explorer.gui.controls.layouts import STRETCH, column, form, holding, row
from explorer.gui.controls.sliders import AlphaSlider
from explorer.gui.controls.text import FittedLabel, coloured, muted
from explorer.gui.controls.widgets import check_box, described, label, link, with_role
from explorer.gui.view import Driver, View
from explorer.messages import _, format_number, say
from explorer.model.scaling import RAW, SCALINGS
from explorer.session.editing.settings import DECLARED, setting_value
from explorer.study.explain.advice import alpha_scale, forecast_sentence


class SettingsView(View):
    skips_frames = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.fields: dict[str, SettingField] = {}

    def field(self, name: str) -> SettingField:
        def ask(value: Any, typing: bool) -> None:
            self.study.set(name, tuple(value) if isinstance(value, list) else value, typing=typing)

        made = self.fields[name] = field_for(DECLARED[name])
        made.asked.connect(ask)
        made.finished.connect(lambda: self.study.end_gesture())
        return made

    def inputs(self) -> tuple[object, ...]:
        study, document = self.study, self.study.document
        choices = document.selection, document.settings, {**study.typos}
        return *choices, study.preparation.preview, study.obstacle

    def refresh(self) -> None:
        for name, field in self.fields.items():
            shown = setting_value(self.study, name)
            field.show_value(shown.value, shown.resolved, shown.refused)
            field.setEnabled(shown.applies)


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
        tip = _("Use the α that converges in the fewest epochs.")
        self.fastest = link("", lambda: self._set_alpha(self._fastest), tip)
        tip = _("Use the α past which the descent can diverge.")
        self.limit = link("", lambda: self._set_alpha(self._limit), tip)
        self._fastest: float | None = None
        self._limit: float | None = None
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
        self.slider.show_alpha(
            scale, (plan.too_slow or plan).rule.alpha if plan else 0.0, self._hides_advice
        )
        fastest = self._fastest = scale.fastest if scale else None
        limit = self._limit = scale.limit if scale else None
        quickest, largest = (
            format_number(a, scale.digits) if scale else "…" for a in (fastest, limit)
        )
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


class MorePanel(SettingsView):
    opened = Signal()

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        tip = _("Hold-out, polynomial degree, stochastic descent, momentum and the start")
        self.fold = with_role(link(_("More"), self._toggle, tip), "fold")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        waiting = [setting for setting in DECLARED.values() if setting.more]
        self._form = form(*((str(each.title), self.field(each.name)) for each in waiting))
        self._content = holding(self._form)
        self.setLayout(column(self.fold, self._content, gap=4))
        self._content.hide()
        self._open: bool | None = None

    def inputs(self) -> tuple[object, ...]:
        return (True, *super().inputs()) if self.study.view.more else ()

    def refresh(self) -> None:
        more = self.study.view.more
        if more:
            super().refresh()
            for field in self.fields.values():  # one that does not apply takes no room
                self._form.setRowVisible(field, field.isEnabled())
        if more != self._open:
            self._open = more
            self._content.setVisible(more)
            self.fold.setIcon(theme.icon("chevron-down" if more else "chevron-right"))
            if more:
                QTimer.singleShot(50, self, self.opened.emit)  # once the layout has made room

    def _toggle(self) -> None:
        self.study.look(more=not self.study.view.more)
