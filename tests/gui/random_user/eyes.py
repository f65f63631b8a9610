"""All the words on the screen."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QTableView,
    QTextEdit,
    QTreeView,
    QWidget,
)

from explorer.gui.plots.canvas import Canvas

_ROWS, _COLUMNS, _TICKS = 12, 10, 6


def words_on_show(user):
    for widget in user.shown(QWidget):
        for text in filter(None, (widget.accessibleName(), widget.toolTip(), *_words(widget))):
            plain = QTextDocumentFragment.fromHtml(text).toPlainText() if "</" in text else text
            yield widget, plain


def _words(widget):
    if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
        yield widget.text()
    elif isinstance(widget, QComboBox):
        yield widget.currentText()
    elif isinstance(widget, QTextEdit):
        yield widget.toPlainText()
    elif isinstance(widget, QListView | QTableView | QTreeView) and (model := widget.model()):
        columns = 1 if isinstance(widget, QListView) else min(model.columnCount(), _COLUMNS)
        for row in range(min(model.rowCount(), _ROWS)):
            for column in range(columns):
                yield str(model.index(row, column).data(Qt.ItemDataRole.DisplayRole) or "")
    elif isinstance(widget, Canvas) and (chart := widget.chart):
        yield from map(str, (chart.title, chart.caption, chart.x.label, chart.y.label))
        yield from (text for axis in (chart.x, chart.y) for _place, text in axis.ticks(_TICKS))
        for series in chart.series:
            yield from (series.label, series.tag, *series.texts)
            if series.tip and len(series.x):
                yield series.tip(len(series.x) - 1)
