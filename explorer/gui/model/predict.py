"""The Predict page: the form for a new case, its profiles, and the dialog of a saved model."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from explorer.gui.controls import ui
from explorer.gui.controls.dialogs import SideDialog
from explorer.gui.controls.fields import Choice, Stepper, ValueEdit
from explorer.gui.plots.canvas import Canvas
from explorer.gui.plots.pointer import Pointer
from explorer.gui.view import Card, Driver, View
from explorer.messages import _, at_most, distinct_names, format_number, say, shortened
from explorer.session.commands import on_model
from explorer.session.files import exporting
from explorer.session.pages import predict as page
from explorer.session.session import Session
from explorer.study.explain.coefficients import equation
from explorer.study.predict.cases import Field, case_fields
from explorer.study.predict.steps import MAX_STEPS
from explorer.study.predict.trained import TrainedModel, model_on_show
from explorer.study.run import OUTCOMES
from explorer.tables.options import Kind
from explorer.tables.table import fold

_PAGE = 25  # editors for thousands of fields would freeze the window
_EQUATION_LETTERS = 240
MOST_TILES = 12
_FRAME_SECONDS = 0.03  # tiles that do not fit in this wait for the next frame
_TILE_LINES = 14, 10  # the least width and height, in lines of text


ModelUse = Callable[[Session, TrainedModel], object]


class CaseForm(QWidget):
    """The fields of a case, and its answer. `use` hands the model to an export."""

    def __init__(
        self, typed: Callable[[str, str], None], use: Callable[[ModelUse], object]
    ) -> None:
        super().__init__()
        self._typed = typed
        self._fields: Sequence[Field] = ()
        self._shown: Sequence[Field] = []
        self._texts: Mapping[str, str] = {}
        self.pager = ui.Pager(self._list)
        self.search = ui.search_box(_("Find a feature"), lambda text: self._list(first=0))
        self.editors: list[QLineEdit | Choice] = []
        self._area = ui.scrolling(ui.column())
        self._target = ui.label(role="muted", wrap=True)
        self.answer = ui.label(role="huge", wrap=True)
        self.interval = ui.label(role="muted", wrap=True)
        self.warning = ui.label(wrap=True)
        self._file = ui.button(
            _("Predict a file…"),
            partial(use, exporting.predict_a_file),
            _("Predict every row of a table. Its columns are matched by name."),
        )
        self.steps = ui.described(Stepper(1, MAX_STEPS), _("Steps ahead"))
        export = ui.button(
            _("Export the forecast…"),
            lambda: use(partial(exporting.export_forecast, count=self.steps.value())),
        )
        ahead = ui.row(ui.label(_("Steps ahead")), self.steps, export, gap=4)
        self._forecast = ui.holding(ahead, "sheet")
        words = self._target, self.answer, self.interval, self.warning
        result = ui.column(*words, ui.STRETCH, gap=2)
        entry = ui.column(ui.row(self.search, self.pager, gap=2), self._area, self._forecast, gap=4)
        layout = ui.row(entry, ui.column(ui.scrolling(result), self._file, gap=2), margin=6, gap=12)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)

    def show_answer(
        self, answer: page.CaseAnswer, typed: Mapping[str, str], count: int | None = None
    ) -> None:
        """Show the answer for the typed case. `count` is the steps ahead of a forecast."""
        case, steps = answer.case, answer.model and answer.model.steps
        self._forecast.setVisible(bool(steps))
        with QSignalBlocker(self.steps):
            self.steps.setValue(count or (steps.season if steps else 1))
        self._file.setEnabled(answer.model is not None)
        self._fields, self._texts = answer.fields, typed
        self._list()
        self._target.setText(str(answer.caption))
        self.answer.setText(format_number(case.prediction) if case else "")
        self.interval.setText(str(answer.interval or ""))
        warnings = " ".join(map(str, case.warnings[:2])) if case else ""
        ui.with_role(self.warning, "refused" if answer.refusal else "warning")
        self.warning.setText(str(answer.refusal or warnings))

    def _list(self, first: int | None = None) -> None:
        many, wanted = len(self._fields) > _PAGE, fold(self.search.text())
        self.search.setVisible(many)
        found = self._fields
        if many and wanted:
            found = [field for field in found if wanted in fold(field.name)]
        shown = found[self.pager.page(len(found), _PAGE, first)]
        if shown != self._shown:
            self._shown, self.editors = shown, [*map(self._editor, shown)]
            names = distinct_names([field.name for field in shown], at_most(20))
            form = ui.form(*zip(names, self.editors, strict=True))
            self._area.setWidget(ui.holding(form, "sheet"))
            ui.order_tabs(self.window())
        for field, editor in zip(shown, self.editors, strict=True):
            text = page.text_of(field, self._texts)
            if isinstance(editor, Choice):
                editor.choose(text)
            elif editor.text() != text:  # a profile was dragged
                editor.setText(text)
                editor.home(False)

    def _editor(self, field: Field) -> QLineEdit | Choice:
        def send(text: str) -> None:
            self._texts = {**self._texts, field.name: text}
            self._typed(field.name, text)

        if field.levels:
            return Choice(field.name, "", send, {v: v for v in field.levels}).searchable()
        tip = say("{name}: trained on {span}", name=field.name, span=field.span)
        editor = ui.described(ValueEdit(), field.name, str(tip))
        if field.kind is Kind.DATE:
            editor.setMinimumWidth(editor.fontMetrics().horizontalAdvance(field.example + "000"))
        editor.textEdited.connect(send)
        return editor


class PredictPanel(View):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.form = CaseForm(lambda *typed: page.type_value(self.study, *typed), self._use)
        self.form.steps.valueChanged.connect(lambda count: self.study.look(steps_ahead=count))
        self.setLayout(ui.row(self.form))

    def inputs(self) -> tuple[object, ...]:
        return self.study.figures, self.study.view.typed_case

    def refresh(self) -> None:
        view = self.study.view
        self.form.show_answer(page.answer_on_show(self.study), view.typed_case, view.steps_ahead)

    def _use(self, act: ModelUse) -> None:
        on_model(lambda session, moment: act(session, model_on_show(moment)))(self.session)


class SavedModelDialog(SideDialog):
    def __init__(self, session: Session, name: str, model: TrainedModel) -> None:
        super().__init__(name)
        names = [term.factor(shown=True) for term in model.terms]
        values = [model.intercept, *model.coefficients]
        training = model.training
        summary = say(
            "Epoch {epoch} of a run on {rows} rows: {outcome}.",
            epoch=training.epochs,
            rows=training.rows_used,
            outcome=OUTCOMES[training.outcome],
        )
        typed, needed = dict[str, str](), case_fields(model)

        def predict(name: str, text: str) -> None:
            typed[name] = text
            self.form.show_answer(page.answer(model, needed, typed), typed)

        self.form: CaseForm = CaseForm(predict, lambda act: act(session, model))
        self.form.show_answer(page.answer(model, needed, typed), typed)
        formula = equation(model.fitted_name, names, values, _EQUATION_LETTERS)
        words = ui.label(formula, "title", wrap=True), ui.label(summary, "muted", wrap=True)
        self.setLayout(ui.column(*words, self.form, self.buttons, margin=14, grow=self.form))
        self.size_in_lines(36, 21)


def _hint(answer: page.CaseAnswer, enlarged: bool) -> str:
    """The words above the profiles. An enlarged card hides the form, so they give the answer."""
    if answer.case is None:
        return str(answer.refusal or answer.caption)
    if enlarged:
        return f"{answer.caption}: {format_number(answer.case.prediction)}. {answer.interval}"
    if answer.case.interval:
        return _("Drag along one to change that feature. The band is the 95% interval.")
    return _("Drag along one to change that feature.")


class Tile(QWidget):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self._card = card
        self.plot: page.ProfilePlot | None = None
        self.drawn: object = None  # what it shows was worked out from this
        self.cell: tuple[int, int] | None = None  # in the grid
        self._pointer: Pointer | None = None
        self.title = ui.narrowable(ui.label())
        self.title.setContentsMargins(8, 0, 0, 0)
        self.canvas = Canvas("")
        self.canvas.resized.connect(card.session.touch)
        self.setLayout(ui.column(self.title, self.canvas, gap=0))

    def show_profile(self, field: Field, name: str) -> None:
        study, canvas = self._card.study, self.canvas
        if self.plot is None or self.plot.field != field:
            if self._pointer:
                self._pointer.deleteLater()
            self.plot = page.ProfilePlot(field)
            self._pointer = Pointer(canvas, self.plot, lambda: self._card.study)
            canvas.setAccessibleName(field.name)
            self.title.setToolTip(ui.tooltip(field.name))
        self.title.setText(f"{name} = {shortened(page.text_of(field, study.view.typed_case), 16)}")
        if chart := self.plot.zoomed(study, canvas.aspect):  # else a half-typed value: keep it
            canvas.draw(chart)


class ProfilesCard(Card):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, "profiles", say("Profiles"))
        self.tiles: list[Tile] = []
        self._typed: Mapping[str, str] = {}
        self._next = 0
        self.pager = ui.Pager(self.refresh)
        self._hint = ui.narrowable(ui.label(role="caption"))
        self.header.insertWidget(1, self._hint, 1)
        self.header.insertWidget(3, self.pager)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._area = ui.holding(self._grid)
        self._area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._area.setMinimumHeight(110)
        self.body.addWidget(self._area, 1)

    def inputs(self) -> tuple[object, ...]:
        sizes = [tile.canvas.size() for tile in self.tiles]
        return self.study.figures, self.study.view, self._area.size(), sizes

    def refresh(self) -> None:
        super().refresh()
        answer, line = page.answer_on_show(self.study), self.fontMetrics().height()
        fields = answer.fields
        self._hint.setText(_hint(answer, enlarged=self.study.view.enlarged == self.key))
        across = max(1, min(self._area.width() // (_TILE_LINES[0] * line), len(fields), 6))
        down = max(1, min(self._area.height() // (_TILE_LINES[1] * line), MOST_TILES // across))
        if len(fields) > across * down:
            fields = answer.strongest_first
        shown = fields[self.pager.page(len(fields), across * down, self._last_typed(fields))]
        room = self._area.width() // across - 5 * line
        names = ui.fitting([field.name for field in shown], self.fontMetrics(), room)
        for place, tile in enumerate(self.tiles):
            self._put(tile, place, across)
            tile.setVisible(place < len(shown))
        self._draw(shown, names, across)

    def _draw(self, shown: Sequence[Field], names: list[str], across: int) -> None:
        """Draw the tiles that there is time for, from where the last frame stopped."""
        study, due = self.study, time.monotonic() + _FRAME_SECONDS
        first = min(self._next, len(shown), len(self.tiles))
        for place in (*range(first, len(shown)), *range(first)):
            if time.monotonic() > due:
                self._next = place
                self.go_on_later()
                return
            if place == len(self.tiles):
                self.tiles.append(Tile(self))
                self._put(self.tiles[-1], place, across)
                ui.order_tabs(self.window())
            tile = self.tiles[place]
            source = study.figures, study.view, shown[place], names[place], tile.canvas.size()
            if tile.drawn != source:
                tile.drawn = source
                tile.show_profile(shown[place], names[place])

    def _put(self, tile: Tile, place: int, across: int) -> None:
        if tile.cell != (cell := divmod(place, across)):
            tile.cell = cell
            self._grid.removeWidget(tile)
            self._grid.addWidget(tile, *cell)

    def _last_typed(self, fields: Sequence[Field]) -> int | None:
        """The index of the feature that has just been changed, if any."""
        typed, before = self.study.view.typed_case, self._typed
        self._typed = typed
        changed = (at for at, f in enumerate(fields) if typed.get(f.name) != before.get(f.name))
        return next(changed, None)

    def release(self) -> None:
        for tile in self.tiles:
            tile.drawn = None
            tile.canvas.blank()
