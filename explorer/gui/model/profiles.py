"""A small plot for each feature of the typed case, as many at a time as there is room for."""

import time
from collections.abc import Mapping, Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.gui.controls.containers import Pager, order_tabs
from explorer.gui.controls.widgets import column, fitting, holding, label, tooltip
from explorer.gui.driver import Driver
from explorer.gui.plots.canvas import Canvas
from explorer.gui.plots.pointer import Pointer
from explorer.gui.view import Card
from explorer.messages import _, format_number, say, shortened
from explorer.session.pages.predict import Answer, answer_on_show, text_of
from explorer.session.plots.profile import ProfilePlot
from explorer.study.predict.fields import Field

MOST_TILES = 12
_FRAME_SECONDS = 0.03  # tiles that do not fit in this wait for the next frame
_TILE_LINES = 14, 10  # the least width and height, in lines of text


def _hint(answer: Answer, enlarged: bool) -> str:
    """Enlarged, the card hides the form, so it gives the answer itself."""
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
        self.plot: ProfilePlot | None = None
        self.drawn: object = None  # what it shows was worked out from this
        self.cell: tuple[int, int] | None = None  # in the grid
        self._pointer: Pointer | None = None
        self.title = label()
        self.title.setContentsMargins(8, 0, 0, 0)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.canvas = Canvas("")
        self.canvas.resized.connect(card.session.touch)
        self.setLayout(column(self.title, self.canvas, gap=0))

    def show_profile(self, field: Field, name: str) -> None:
        study, canvas = self._card.study, self.canvas
        if self.plot is None or self.plot.field != field:
            if self._pointer:
                self._pointer.deleteLater()
            self.plot = ProfilePlot(field)
            self._pointer = Pointer(canvas, self.plot, lambda: self._card.study)
            canvas.setAccessibleName(field.name)
            self.title.setToolTip(tooltip(field.name))
        self.title.setText(f"{name} = {shortened(text_of(field, study.view.typed_case), 16)}")
        if chart := self.plot.zoomed(study, canvas.aspect):  # else a half-typed value: keep it
            canvas.draw(chart)


class ProfilesCard(Card):
    waits = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, "profiles", say("Profiles"))
        self.tiles: list[Tile] = []
        self._typed: Mapping[str, str] = {}
        self._postponed = self._next = 0
        self.pager = Pager(self.refresh)
        self._hint = hint = label(role="caption")
        hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header.insertWidget(1, hint, 1)
        self.header.insertWidget(3, self.pager)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._area = holding(self._grid)
        self._area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._area.setMinimumHeight(110)
        self.body.addWidget(self._area, 1)

    def inputs(self) -> tuple[object, ...]:
        sizes = [tile.canvas.size() for tile in self.tiles]
        return self.study.figures, self.study.view, self._area.size(), sizes, self._postponed

    def refresh(self) -> None:
        super().refresh()
        answer, line = answer_on_show(self.study), self.fontMetrics().height()
        fields = answer.fields
        self._hint.setText(_hint(answer, enlarged=self.study.view.enlarged == self.key))
        across = max(1, min(self._area.width() // (_TILE_LINES[0] * line), len(fields), 6))
        down = max(1, min(self._area.height() // (_TILE_LINES[1] * line), MOST_TILES // across))
        if len(fields) > across * down:
            fields = answer.strongest_first
        shown = fields[self.pager.page(len(fields), across * down, self._last_typed(fields))]
        room = self._area.width() // across - 5 * line
        names = fitting([field.name for field in shown], self.fontMetrics(), room)
        for place, tile in enumerate(self.tiles):
            self._put(tile, place, across)
            tile.setVisible(place < len(shown))
        self._draw(shown, names, across)

    def _draw(self, shown: Sequence[Field], names: list[str], across: int) -> None:
        """Each frame goes on from where the last one ran out of time."""
        study, due = self.study, time.monotonic() + _FRAME_SECONDS
        first = min(self._next, len(shown), len(self.tiles))
        for place in (*range(first, len(shown)), *range(first)):
            if time.monotonic() > due:
                self._next, self._postponed = place, self._postponed + 1
                self.session.touch()
                return
            if place == len(self.tiles):
                self.tiles.append(Tile(self))
                self._put(self.tiles[-1], place, across)
                order_tabs(self.window())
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
        """The profile of a feature that has just been changed comes into view."""
        typed, before = self.study.view.typed_case, self._typed
        self._typed = typed
        changed = (at for at, f in enumerate(fields) if typed.get(f.name) != before.get(f.name))
        return next(changed, None)

    def release(self) -> None:
        for tile in self.tiles:
            tile.drawn = None
            tile.canvas.blank()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.touch()
