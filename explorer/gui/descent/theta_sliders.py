"""A slider for each θ. A few are made, and a scroll bar says which θ they stand for."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QScrollBar, QSlider

from explorer.gui.controls import ui
from explorer.gui.controls.grids import RIGHT
from explorer.gui.controls.sliders import PlainSlider
from explorer.gui.view import Driver, View
from explorer.messages import _, format_number, format_typed, parse_number
from explorer.model.scaling import RAW
from explorer.session.editing import by_hand
from explorer.study.explain.coefficients import parameter_names

_ROWS, _STEPS = 4, 1000
_NAME_SHARE = 0.26


class ThetaSliders(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, lambda study: study.view.sliders and study.drawn)
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        self._heading = ui.label(role="caption")
        grid.addWidget(self._heading, 0, 0, 1, 3)
        grid.addWidget(ui.label(_("∂J/∂θ"), "caption"), 0, 3, RIGHT)
        self._rows: list[tuple[QLabel, QSlider, QLineEdit, QLabel]] = []
        self._named: object = None
        for place in range(_ROWS):
            slider = PlainSlider()
            slider.setRange(-_STEPS, _STEPS)
            slider.setSingleStep(2)
            slider.setPageStep(_STEPS // 10)
            slider.valueChanged.connect(partial(self._move, place))
            slider.sliderReleased.connect(lambda: self.study.end_gesture())
            value, slope = QLineEdit(alignment=RIGHT), ui.label(role="muted")
            value.textEdited.connect(partial(self._type, place))
            value.editingFinished.connect(lambda: self.study.end_gesture())
            value.setFixedWidth(ui.digits(self, 11))
            slope.setFixedSize(self.fontMetrics().size(0, "0" * 12))
            slope.setAlignment(RIGHT)
            self._rows.append((ui.label(), slider, value, slope))
            for column, widget in enumerate(self._rows[-1]):
                grid.addWidget(widget, place + 1, column)
        self.first = ui.described(QScrollBar(), _("Which θ the sliders stand for"))
        self.first.setPageStep(_ROWS)
        self.first.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.first.valueChanged.connect(lambda first: self.study.look(first_slider=first))
        self.setLayout(ui.row(grid, self.first, gap=4))
        self.setContentsMargins(6, 2, 4, 2)

    @property
    def sliders(self) -> list[QSlider]:
        return [each[1] for each in self._rows]

    def inputs(self) -> tuple[object, ...]:
        return self.study.figures, self.study.view.first_slider, self.width()

    def release(self) -> None:
        self._named = None

    def refresh(self) -> None:
        if (moment := self.study.drawn) is None:
            return
        count, run = len(moment.theta), moment.run
        with QSignalBlocker(self.first):
            self.first.setMaximum(max(0, count - _ROWS))
            self.first.setValue(self.study.view.first_slider)
        first = self.first.value()
        if self._named != (named := (run.dataset.terms, run.settings.scaling, first, self.width())):
            self._named = named
            self._name(parameter_names(run)[first : first + _ROWS], run.settings.scaling != RAW)
        slopes = run.bowl.cost.slopes(moment.theta)
        for index, (_name, slider, value, slope) in enumerate(self._rows[:count], first):
            theta = float(moment.theta[index])
            if parse_number(value.text()) != theta:  # the user's own spelling stays
                value.setText(format_typed(theta))
            slope.setText(format_number(slopes[index]))
            for control in (slider, value):
                control.setEnabled(bool(run.bowl.free[index]))
            share = max(-1, min(1, theta / by_hand.reach(moment, index)))
            with QSignalBlocker(slider):
                slider.setValue(round(_STEPS * share))

    def _name(self, names: list[str], scaled: bool) -> None:
        self._heading.setText(_("θ of the scaled features") if scaled else _("θ, in real units"))
        self.first.setVisible(self.first.maximum() > 0)
        short = ui.fitting(names, self.fontMetrics(), round(self.width() * _NAME_SHARE))
        for place, (title, slider, value, slope) in enumerate(self._rows):
            for widget in (title, slider, value, slope):
                widget.setVisible(place < len(names))
            if place < len(names):
                title.setText(short[place])
                ui.described(slider, names[place])
                ui.described(value, names[place], _("Type a θ, to read J and the gradient there."))

    def _type(self, place: int, text: str) -> None:
        if (value := parse_number(text)) is not None:
            by_hand.place_one(self.study, self.first.value() + place, value)

    def _move(self, place: int, step: int) -> None:
        moment, index = self.study.drawn, self.first.value() + place
        if moment and index < len(moment.theta):  # the sliders are a frame behind
            by_hand.place_one(self.study, index, step / _STEPS * by_hand.reach(moment, index))
