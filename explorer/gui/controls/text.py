"""Rich text: a label that shrinks to fit, a scrolling page, and the HTML that they show."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.study.explain.coefficients import TextTable

_SHRINKS = range(4)  # pixels


class FittedLabel(QWidget):
    """A label of fixed height, whose type shrinks to fit. Its tooltip has the whole text."""

    def __init__(self, lines: float) -> None:
        super().__init__()
        # In no layout, or each new text would have the whole window laid out again.
        self._label = ui.paragraph(rich=True)
        self._label.setParent(self)
        ui.narrowable(self)
        self.setFixedHeight(round(lines * self.fontMetrics().height()))
        self._html = self.plain = ""

    def show_html(self, html: str, plain: str) -> None:
        if html != self._html:
            self._html, self.plain = html, plain
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.resize(self.size())
        self._fit()

    def _fit(self) -> None:
        probe = QTextDocument(documentMargin=0, defaultFont=self.font())
        probe.setTextWidth(self.width() - 2)
        for shrink in _SHRINKS:
            size = self.font().pixelSize() - shrink
            sized = f'<div style="font-size: {size}px">{self._html}</div>'
            probe.setHtml(sized)
            if fits := probe.size().height() <= self.height():
                break
        place = Qt.AlignmentFlag.AlignVCenter if fits else Qt.AlignmentFlag.AlignTop
        self._label.setAlignment(place)
        self._label.setText(sized)
        self.setToolTip(ui.tooltip(self.plain) if shrink else "")


class RichText(QTextBrowser):
    """Rich text that keeps its place when it is rewritten."""

    def __init__(self, name: str) -> None:
        super().__init__()
        ui.described(self, name).setToolTip("")
        self.setOpenLinks(False)

    def show_html(self, html: str) -> None:
        place = self.verticalScrollBar().value()
        self.setHtml(html)
        self.verticalScrollBar().setValue(place)


def coloured(text: object, colour: str) -> str:
    return f'<span style="color: {theme.current()[colour]}">{escape(str(text))}</span>'


def muted(text: object) -> str:
    return coloured(text, "muted")


def grid_html(grid: TextTable, width: str = "") -> str:
    def line(cells: Sequence[str]) -> str:
        sides = ["left", *["right"] * (len(cells) - 1)]
        style = "padding: 1px 7px; white-space: nowrap"
        tags = (
            f'<td align="{s}" style="{style}">{c}</td>' for s, c in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(tags)}</tr>"

    lines = [line([*map(muted, grid.header)]), *(line([*map(escape, row)]) for row in grid.rows)]
    return f'<table width="{width}" cellspacing="0">{"".join(lines)}</table>'
