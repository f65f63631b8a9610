"""Any plot: its controls, its canvas, its legend, and a menu of the rest."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import cast

from PySide6.QtWidgets import QCheckBox

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.fields import Choice
from explorer.gui.menus import Entries, menu_button
from explorer.gui.plots.canvas import Canvas
from explorer.gui.plots.pointer import Pointer
from explorer.gui.view import Card, Driver
from explorer.messages import _, at_most, distinct_names
from explorer.session.editing.columns import MenuEntry
from explorer.session.files import exporting
from explorer.session.plots.base import Control, Pick, Plot, Toggle
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import badge

_KEYS = {
    Mark.DASHED: "–&#8288;&nbsp;–&#8288;",  # with word joiners, as a line may break after a dash
    Mark.DASH_DOT: "–&#8288;·–&#8288;",
    Mark.DOTTED: "····",
    Mark.SEGMENTS: "│",
    Mark.POINTS: "●",
    Mark.TRIANGLES: "▲",
    Mark.CROSS: "✕",
    Mark.STAR: "★",
    Mark.THIN: "─",
    Mark.BOXES: "■",
    Mark.AREA: "■",
    Mark.RING: "○",
    Mark.HANDLE: "◉",
}
_PICK_LETTERS = 26


def legend(chart: Chart) -> str:
    """A chart's legend, as rich text for under the plot, where it hides no data."""
    colour = theme.current().plots.colour
    named = chart.named
    names = distinct_names([series.label for series in named], at_most(32))
    entries = [
        f'<span style="color: {colour(series.ink)}">{_key(series)}</span>&nbsp;'
        + escape(name).replace(" ", "&nbsp;")
        for series, name in zip(named, names, strict=True)
    ]
    caption = escape(chart.caption)
    if chart.offer:
        accent = theme.current()["accent"]
        caption += f' <a href="offer" style="color: {accent}">{escape(chart.offer)}</a>'
    return "&nbsp;&nbsp; ".join([*entries, f"{caption} {escape(chart.hint)}".strip()])


def _key(series: Series) -> str:
    if isinstance(series.ink, int) and (series.badged or series.mark is Mark.BADGE):
        return badge(series.ink)
    return _KEYS.get(series.mark, "━")


class PlotCard(Card):
    may_defer = True

    def __init__(self, driver: Driver, plot: Plot) -> None:
        super().__init__(driver, plot.key, plot.title)
        self.plot, self.skips_frames = plot, plot.skips_frames
        self.controls: dict[str, Choice | QCheckBox] = {}
        self._offered: list[Control] = []
        self._laid_out: object = None
        self._controls = ui.row(gap=6)
        self.reset = ui.icon_button("magnify-remove-outline", _("Reset the zoom (0)"), self._reset)
        self.reset.setIcon(theme.icon("magnify-remove-outline", "accent"))  # a stray drag pans
        self.reset.hide()
        options = menu_button(_("Options of this plot"), self._entries)
        self.header.insertLayout(2, self._controls)
        self.header.insertWidget(3, self.reset)
        self.header.insertWidget(4, options)
        self.canvas = Canvas(str(plot.title))
        self.canvas.resized.connect(self.session.touch)
        self.pointer = Pointer(self.canvas, plot, lambda: self.study)
        self._legend = ui.label(role="caption", wrap=True, rich=True)
        self._legend.setContentsMargins(6, 0, 6, 0)
        self._legend.linkActivated.connect(lambda: plot.accept_offer(self.study))
        self.body.addWidget(self.canvas, 1)
        self.body.addWidget(self._legend)

    def inputs(self) -> tuple[object, ...]:
        study, canvas = self.study, self.canvas
        shown = study.pictured, type(study.playback.phase), study.view, study.document.handout
        return *shown, canvas.size(), canvas.aspect, *self.plot.watches(study)

    def refresh(self) -> None:
        super().refresh()
        study = self.study
        self._show_controls(self.plot.controls(study))
        self.reset.setVisible(self.key in study.view.zooms)
        if chart := self.plot.shown(study, self.canvas.aspect):
            self.canvas.draw(chart)
            self.pointer.follow(chart)
            self._legend.setText(legend(chart))
        elif not study.preparation.pending:
            self.release()

    def is_blank(self) -> bool:
        return super().is_blank() or self.canvas.chart is None

    def release(self) -> None:
        self.canvas.blank()
        self.pointer.forget()
        self._legend.clear()

    def _show_controls(self, offered: list[Control]) -> None:
        for place, control in enumerate(offered):
            if control.field not in self.controls:
                self.controls[control.field] = self._make(control)
                self._controls.insertWidget(place, self.controls[control.field])
                ui.order_tabs(self.window())
            widget = self.controls[control.field]
            if isinstance(control, Toggle):
                cast(QCheckBox, widget).setChecked(control.is_on(self.study))
            elif isinstance(widget, Choice) and control not in self._offered:
                widget.offer(control.options)
                widget.choose(control.value)
        self._offered = offered
        wanted = [each for each in offered if not self._is_tucked(each)]
        if self._laid_out != (laid_out := (self.width(), [each.field for each in wanted])):
            self._laid_out = laid_out
            self._fit_controls(wanted)

    def _is_tucked(self, control: Control) -> bool:
        return control.tucked and not (isinstance(control, Toggle) and control.is_on(self.study))

    def _fit_controls(self, wanted: list[Control]) -> None:
        """Show the controls that fit. A tick box that does not is still in the menu."""
        room = self.width() - self.heading.sizeHint().width() - 4 * self.enlarge.sizeHint().width()
        shown = set()
        for control in wanted:
            room -= self.controls[control.field].sizeHint().width() + 6
            if isinstance(control, Pick) or room >= 0:
                shown.add(control.field)
        for field, widget in self.controls.items():
            widget.setVisible(field in shown)

    def _make(self, control: Control) -> Choice | QCheckBox:
        title, tip, send = str(control.title), str(control.tip), self._setter(control.field)
        if isinstance(control, Toggle):
            return ui.check_box(title, tip, send)
        return Choice(title, tip, send).up_to(_PICK_LETTERS)

    def _setter(self, field: str) -> Callable[[object], None]:
        return lambda value: self.study.look(**{field: value})

    def _entries(self) -> Entries:
        zooms = [
            MenuEntry(_("Zoom in (+, or the wheel)"), partial(self.pointer.zoom_by, 1)),
            MenuEntry(_("Zoom out (−)"), partial(self.pointer.zoom_by, -1)),
            MenuEntry(_("Reset the zoom (0)"), self._reset),
        ]
        own = [
            self._entry(each) for each in self._offered if isinstance(each, Toggle) or each.tucked
        ]
        return own, zooms, [MenuEntry(_("Save this plot as PNG or SVG"), self.save)]

    def _entry(self, control: Control) -> MenuEntry:
        send = self._setter(control.field)
        if isinstance(control, Toggle):
            on = control.is_on(self.study)
            return MenuEntry(control.title, partial(send, not on), on, control.tip)
        options = control.options.items()
        inner = [
            MenuEntry(str(title), partial(send, v), v == control.value) for v, title in options
        ]
        return MenuEntry(control.title, entries=[inner])

    def _reset(self) -> None:
        self.plot.set_frame(self.study, None)

    def save(self) -> None:
        study = self.study
        if moment := study.moment:  # a file shows a whole epoch, and the next tick glides on
            study.pose(moment)
        if chart := self.plot.zoomed(study, self.canvas.aspect):
            exporting.export_chart(self.session, chart)
