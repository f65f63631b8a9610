"""The views of the declared settings: Training, More, and the bar of presentation mode."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QMainWindow, QMenu, QSizePolicy, QWidget

from explorer.gui.controls import ui
from explorer.gui.controls.fields import Choice, ChoiceField, NumberField, SettingField, field_for
from explorer.gui.controls.sliders import AlphaSlider
from explorer.gui.controls.text import FittedLabel, coloured, muted
from explorer.gui.menus import filled_button
from explorer.gui.shell.bars import samples_menu
from explorer.gui.view import Driver, View, ViewToggle
from explorer.messages import _, format_number, say
from explorer.model.scaling import RAW, SCALINGS
from explorer.session.core.view_state import MODEL
from explorer.session.editing import settings
from explorer.session.editing.settings import DECLARED, shows_descent
from explorer.session.pages.verdict import headline
from explorer.study.explain.advice import alpha_scale, forecast_sentence
from explorer.study.explain.verdict import Tone
from explorer.study.handout import Answer

_DIGITS = {"alpha": 18, "epochs": 16, "degree": 6, "penalty": 17, "lam": 15}  # each field's width
_OF_LESSONS = {"optimizer": 17, "method": 17, "loss": 22}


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

    def normalize_box(self, scaling: Callable[[], str]) -> QCheckBox:
        tip = _("Bring the features to a like scale, so that one α suits them all.")
        return ui.check_box(
            _("Normalize"), tip, lambda on: self.study.set("scaling", scaling() if on else RAW)
        )

    def inputs(self) -> tuple[object, ...]:
        study, document = self.study, self.study.document
        ended = study.moment and (study.moment.run, study.moment.run.outcome)
        choices = document.selection, document.settings, {**study.typos}, ended
        planned = study.preparation.preview, study.obstacle
        return *choices, *planned, study.view.workspace, shows_descent(study)

    def refresh(self) -> None:
        for name, field in self.fields.items():
            if name == "optimizer" and isinstance(field, ChoiceField):
                field.titles = settings.optimizers(self.study)
            shown = settings.setting_value(self.study, name)
            field.show_value(shown.value, shown.resolved, shown.refused)


class TrainingPanel(SettingsView):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.normalize = self.normalize_box(lambda: self.scaling.value)
        self.scaling = Choice(
            str(DECLARED["scaling"].title),
            str(DECLARED["scaling"].help),
            lambda name: self.study.set("scaling", name),
            {name: method.title for name, method in SCALINGS.items() if name != RAW},
        )
        alpha = self.field("alpha")
        self.slider = ui.described(AlphaSlider(), _("Learning rate α"), str(DECLARED["alpha"].help))
        self.slider.actionTriggered.connect(lambda: self._set_alpha(self.slider.alpha, typing=True))
        self.slider.sliderReleased.connect(lambda: self.study.end_gesture())
        tip = _("Use the α past which the descent can diverge.")
        self.limit = ui.link("", self._use_limit, tip)
        self.forecast = FittedLabel(2.4)
        fields = ui.form((_("Rate α"), alpha))
        fields.addRow(ui.column(self.slider, ui.row(ui.STRETCH, self.limit), gap=0))
        fields.addRow(ui.label(_("Epochs")), self.field("epochs"))
        self._heading = _heading(_("TRAINING"))
        tip = _("The descent's settings and its timeline")
        self.fold = ViewToggle(driver, "descent_unfolded", _("Training settings"), tip, fold=True)
        scaling = ui.row(self.normalize, self.scaling)
        self._content = ui.holding(ui.column(scaling, fields, self.forecast, gap=6))
        self.setLayout(ui.column(self._heading, self.fold, self._content, gap=6))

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
        alpha = (plan.too_slow or plan).rule.alpha if plan else 0.0
        self.slider.show_alpha(scale, alpha, self._hides_advice)
        limit = scale.limit if scale else None
        largest = say("limit {alpha}", alpha=format_number(limit, 4) if scale else "…")
        if scale and scale.only_safe:
            largest = say("safe to {alpha}", alpha=format_number(limit, 4))
        if plan and plan.too_slow:  # α is another optimizer's, and the slider is not
            largest = say("plain loop: {limit}", limit=largest)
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
        self.fold = ViewToggle(driver, "more", _("More"), tip, fold=True)
        self._form = ui.form()
        self._descent = _heading(_("THE DESCENT"))
        groups = {_heading(_("THE MODEL")): settings.MODEL_SETTINGS}
        for heading, names in (groups | {self._descent: settings.DESCENT_SETTINGS}).items():
            self._form.addRow(heading)
            for name in names:
                self._form.addRow(ui.label(DECLARED[name].title), self.field(name))
                self.fields[name].finished.connect(self._hide_unused)
        self._content = ui.holding(self._form)
        self.setLayout(ui.column(self.fold, self._content, gap=0))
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
        """Hide the fields that do not apply, but not one in use: 0 comes on the way to 0.9."""
        self._form.setRowVisible(self._descent, descent := shows_descent(self.study))
        for name, field in self.fields.items():
            applies = settings.setting_value(self.study, name).applies
            typing = isinstance(field, NumberField) and spared is field.edit
            unfolded = descent or name in settings.MODEL_SETTINGS
            self._form.setRowVisible(field, unfolded and (applies or typing))


def _heading(title: str) -> QWidget:
    made = ui.label(title, "heading")
    made.setContentsMargins(0, 6, 0, 0)
    return made


class PresenterBar(SettingsView):
    """The bar of presentation mode, in place of the menus, the toolbar and the side panel."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.shown_when = lambda study: study.view.presenting
        self.hide()
        self.title, actions = ui.narrowable(ui.label(role="title")), driver.commands
        beside = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        train, step = (ui.action_button(actions[name], beside) for name in ("train", "step"))
        ui.with_role(train, "primary")
        train.setMinimumWidth(self.fontMetrics().horizontalAdvance(_("Resume")) + 70)
        leave = ui.link(_("Leave (Esc)"), actions["present"].trigger, actions["present"].text())
        self.menus = filled_button("menu", _("Menus"), self._fill)
        self._scaling = "minmax"  # the last that was in use
        self.normalize = self.normalize_box(lambda: self._scaling)
        titles = {"alpha": "α", "epochs": _("Epochs"), "degree": _("Degree"), "lam": "λ"}
        self._parts: dict[str, QWidget] = {}
        for name, digits in (_DIGITS | _OF_LESSONS).items():
            field = self.field(name)
            field.setFixedWidth(ui.digits(self, digits))
            self._parts[name] = ui.holding(ui.row(ui.label(titles.get(name, "")), field, gap=4))
            self._parts[name].setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        alpha, epochs, *rest = self._parts.values()
        top = ui.row(self.menus, self.title, train, step, leave, grow=self.title)
        parts = alpha, epochs, self.normalize, *rest
        fields = ui.row(*parts, ui.STRETCH, margin=(6, 0, 0, 0), gap=14)
        ui.narrowable(self).setLayout(ui.column(top, fields, gap=2))

    def inputs(self) -> tuple[object, ...]:
        return self.study.name, self.study.view.lesson, *super().inputs()

    def refresh(self) -> None:
        super().refresh()
        attempt, scaling = self.study.view.lesson, self.study.document.settings.scaling
        self.title.setText(str(attempt.lesson.title if attempt else self.study.name))
        self._scaling = self._scaling if scaling == RAW else scaling
        self.normalize.setChecked(scaling != RAW)
        wanted = *_DIGITS, *(attempt.lesson.controls if attempt else ())
        for name, part in self._parts.items():
            part.setVisible(name in wanted and settings.setting_value(self.study, name).applies)

    def _fill(self, menu: QMenu) -> None:
        if isinstance(window := self.window(), QMainWindow):
            menu.addActions(window.menuBar().actions())
        menu.addMenu(samples_menu(menu, self.session))
