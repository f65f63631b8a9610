"""Text in a box of fixed height, so that a longer message moves nothing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from explorer.gui.controls.widgets import tooltip

_SHRINKS = range(4)  # pixels


class FittedLabel(QWidget):
    """It sets its type smaller where that makes the text fit. The tooltip always has it all."""

    def __init__(self, lines: float) -> None:
        super().__init__()
        # In no layout, or each new text would have the whole window laid out again.
        self._label = QLabel(self, wordWrap=True)
        self._label.setTextFormat(Qt.TextFormat.RichText)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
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
            sized = (
                f'<div style="font-size: {self.font().pixelSize() - shrink}px">{self._html}</div>'
            )
            probe.setHtml(sized)
            if fits := probe.size().height() <= self.height():
                break
        place = Qt.AlignmentFlag.AlignVCenter if fits else Qt.AlignmentFlag.AlignTop
        self._label.setAlignment(place)
        self._label.setText(sized)
        self.setToolTip(tooltip(self.plain) if shrink else "")
