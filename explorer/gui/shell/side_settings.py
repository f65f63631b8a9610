"""The Training and More parts of the side panel, made from the declared settings."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from explorer.gui.controls.choices import Choice
from explorer.gui.controls.fields import ChoiceField, NumberField, SettingField, field_for
from explorer.gui.controls.layouts import STRETCH, column, form, holding, row
from explorer.gui.controls.sliders import AlphaSlider
from explorer.gui.controls.text import FittedLabel, coloured, muted
from explorer.gui.controls.widgets import check_box, described, label, link
from explorer.gui.view import Driver, Switch, View
from explorer.messages import _, format_number, say
from explorer.model.scaling import RAW, SCALINGS
from explorer.session.core.view_state import MODEL
from explorer.session.editing import settings
from explorer.session.editing.settings import DECLARED, shows_descent
from explorer.session.pages.verdict import headline
from explorer.study.explain.advice import alpha_scale, forecast_sentence
from explorer.study.explain.verdict import Tone
from explorer.study.handout import Answer


class SettingsView(View):
    skips_frames = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.fields: dict[str, SettingField] = {}

    def field(self, name: str) -> SettingField:
        made = self.fields[name] = field_for(DECLARED[name])
        made.asked.connect(lambda *asked: settings.set_from_field(self.study, name, *asked))
        made.finished.connect(lambda: self.study.end_gesture())
        return made

    def inputs(self) -> tuple[object, ...]:
        study, document = self.study, self.study.document
        ended = study.moment and (study.moment.run, study.moment.run.outcome)
        choices = document.selection, document.settings, {**study.typos}, ended
        return (
            *choices,
            study.preparation.preview,
            study.obstacle,
            study.view.workspace,
            shows_descent(study),
        )

    def refresh(self) -> None:
        for name, field in self.fields.items():
            if name == "optimizer" and isinstance(field, ChoiceField):
                field.titles = settings.optimizers(self.study)
            shown = settings.setting_value(self.study, name)
            field.show_value(shown.value, shown.resolved, shown.refused)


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
        tip = _("Use the α past which the descent can diverge.")
        self.limit = link("", self._use_limit, tip)
        self.forecast = FittedLabel(2.4)
        fields = form((_("Rate α"), alpha))
        fields.addRow(column(self.slider, row(STRETCH, self.limit), gap=0))
        fields.addRow(label(_("Epochs")), self.field("epochs"))
        self._heading = _heading(_("TRAINING"))
        tip = _("The descent's settings and its timeline")
        self.fold = Switch(driver, "descent_unfolded", _("Training settings"), tip, fold=True)
        scaling = row(self.normalize, self.scaling)
        self._content = holding(column(scaling, fields, self.forecast, gap=6))
        self.setLayout(column(self._heading, self.fold, self._content, gap=6))

    def inputs(self) -> tuple[object, ...]:
        return self._hides_advice, *super().inputs()

    @property
    def _hides_advice(self) -> bool:
        return self.study.hides(Answer.ADVICE)

    def refresh(self) -> None:
        super().refresh()
        self.fold.setVisible(self.study.view.workspace == MODEL)
        self._heading.setVisible(self.fold.isHidden())
        self._content.setVisible(shows_descent(self.study))
        preview, scaling = self.study.preparation.preview, self.study.document.settings.scaling
        plan = preview.plan if preview else None
        self.normalize.setChecked(scaling != RAW)
        self.scaling.setEnabled(scaling != RAW)
        self.scaling.choose(scaling)
        scale = alpha_scale(plan) if plan else None
        self.slider.show_alpha(
            scale, (plan.too_slow or plan).rule.alpha if plan else 0.0, self._hides_advice
        )
        limit = scale.limit if scale else None
        largest = say("limit {alpha}", alpha=format_number(limit, 4) if scale else "…")
        if scale and scale.only_safe:
            largest = say("safe to {alpha}", alpha=format_number(limit, 4))
        words = say("no limit") if scale and limit is None else largest
        self.limit.setText(" " if self._hides_advice else str(words))  # a space keeps its height
        self.limit.setEnabled(limit is not None and not self._hides_advice)
        if self.study.obstacle and headline(self.study).tone is Tone.NEUTRAL:  # the verdict asks
            self.forecast.show_html("", "")
        elif obstacle := self.study.obstacle:
            self.forecast.show_html(coloured(obstacle, "bad"), str(obstacle))
        else:
            sentence = forecast_sentence(plan) if plan else say("The forecast is being prepared…")
            if self._hides_advice:
                sentence = say("The forecast is hidden for this task.")
            self.forecast.show_html(muted(sentence), str(sentence))

    def _use_limit(self) -> None:
        self._set_alpha(self.slider.scale.limit if self.slider.scale else None)

    def _set_alpha(self, alpha: float | None, typing: bool = False) -> None:
        if alpha:
            self.study.set("alpha", alpha, typing=typing)


class MorePanel(SettingsView):
    opened = Signal()

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        tip = _("The degree, a penalty and a hold-out; the start, the optimizer and the method")
        self.fold = Switch(driver, "more", _("More"), tip, fold=True)
        self._form = form()
        self._descent = _heading(_("THE DESCENT"))
        groups = {_heading(_("THE MODEL")): settings.MODEL_SETTINGS}
        for heading, names in (groups | {self._descent: settings.DESCENT_SETTINGS}).items():
            self._form.addRow(heading)
            for name in names:
                self._form.addRow(label(DECLARED[name].title), self.field(name))
                self.fields[name].finished.connect(self._hide_unused)
        self._content = holding(self._form)
        self.setLayout(column(self.fold, self._content, gap=0))
        self._content.hide()

    def inputs(self) -> tuple[object, ...]:
        return (True, *super().inputs()) if self.study.view.more else ()

    def refresh(self) -> None:
        if more := self.study.view.more:
            super().refresh()
            self._hide_unused(spared=self.window().focusWidget())
            if self._content.isHidden():
                QTimer.singleShot(50, self, self.opened.emit)  # once the layout has made room
        self._content.setVisible(more)

    def _hide_unused(self, spared: QWidget | None = None) -> None:
        """A field that does not apply takes no room. But 0 is typed on the way to 0.9."""
        self._form.setRowVisible(self._descent, descent := shows_descent(self.study))
        for name, field in self.fields.items():
            applies = settings.setting_value(self.study, name).applies
            typing = isinstance(field, NumberField) and spared is field.edit
            unfolded = descent or name in settings.MODEL_SETTINGS
            self._form.setRowVisible(field, unfolded and (applies or typing))


def _heading(title: str) -> QWidget:
    made = label(title, "heading")
    made.setContentsMargins(0, 6, 0, 0)
    return made
