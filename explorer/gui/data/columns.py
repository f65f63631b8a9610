"""Columns on screen: the ⋯ menu and the card of each, and the field that writes a new one."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QObject,
    QPoint,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QColor, QCursor, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCompleter,
    QFrame,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.grids import DISPLAY, LEFT, RIGHT, ROOT, Index, Role, replace_model
from explorer.gui.menus import Entries, pop_up
from explorer.gui.view import Driver, View
from explorer.messages import UserError, _, say, shortened
from explorer.session.editing.columns import MenuEntry, column_menu, rename_column
from explorer.session.editing.formulas import completions, formula_entries, keep_formula, preview
from explorer.session.pages.against import against_column
from explorer.session.session import Session
from explorer.study.data import profile
from explorer.study.data.changes import MAX_NAME_LETTERS, parted
from explorer.study.data.formulas.parser import CALLS, FormulaError
from explorer.study.explain.shape import badge
from explorer.tables.table import Table

_MENU_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Menu
_TEXT_LINES, _INSET = 4.4, 11  # the rest of a card's height is its histogram
_DOTS = 18  # pixels, for the ⋯ that opens the column's menu


def column_entries(session: Session, name: str, near: QWidget) -> Entries:
    study = session.current
    at = near.mapFromGlobal(QCursor.pos()) if near.underMouse() else None
    rename = MenuEntry(say("Rename…"), partial(ask_name, session, name, near, at))
    heading = MenuEntry(shortened(name, 40))
    return [[heading], *column_menu(study, name), [*formula_entries(study, name), rename]]


def show_column_menu(session: Session, name: str, parent: QWidget, at: QPoint) -> None:
    pop_up(column_entries(session, name, parent), parent, at)


class ItemMenus(QObject):
    """Asks for an item's menu on a click of its ⋯, a right click, the Menu key or Enter."""

    def __init__(
        self,
        view: QAbstractItemView,
        show: Callable[[Index, QPoint], None],
        on_dots: Callable[[Index, QPoint], bool],
    ) -> None:
        super().__init__(view)
        self._view, self._show, self._on_dots = view, show, on_dots
        ui.on_right_click(view, lambda at: self._open(view.indexAt(at), at))
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _MENU_KEYS:
                index = self._view.currentIndex()
                self._open(index, self._view.visualRect(index).center())
                return True
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            at = event.position().toPoint()
            index = self._view.indexAt(at)
            if event.button() == Qt.MouseButton.LeftButton and self._on_dots(index, at):
                self._open(index, at)
        return False

    def _open(self, index: Index, at: QPoint) -> None:
        if index.isValid():
            self._show(index, self._view.viewport().mapToGlobal(at))


def ask_name(session: Session, name: str, near: QWidget, at: QPoint | None = None) -> None:
    popup = ui.with_role(QFrame(near, Qt.WindowType.Popup), "card")
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    field = ui.described(QLineEdit(name, maxLength=MAX_NAME_LETTERS), _("New name"))
    field.setMinimumWidth(ui.digits(field, 30))
    field.selectAll()
    field.returnPressed.connect(lambda: rename_column(session, name, field.text()))
    field.returnPressed.connect(popup.close)
    title = ui.label(say("Rename “{name}”", name=shortened(name, 28)), "title")
    hint = ui.label(_("Enter renames it. The file stays as it is."), "caption")
    popup.setLayout(ui.column(title, field, hint, margin=8, gap=4))
    popup.move(near.mapToGlobal(at or near.rect().topLeft()))
    popup.show()
    field.setFocus()


class CardsModel(QAbstractListModel):
    def __init__(
        self, parent: QListView, table: Table, names: tuple[str, ...], target: str | None
    ) -> None:
        super().__init__(parent)
        self.key, self.names, self.target = (table, names, target), names, target
        self.glance = cache(lambda at: profile.glance(table, target, names[at]))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = DISPLAY) -> object:
        if role == Role.ToolTipRole:
            return ui.tooltip(self.glance(index.row()).sentence)
        return self.names[index.row()] if role == DISPLAY else None


class CardPainter(QStyledItemDelegate):
    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self._view = view
        self.titles: list[str] = []
        self.picked: str | None = None
        self.badges: Callable[[str], str] = lambda name: ""
        self.bold = QFont(view.font())
        self.bold.setWeight(QFont.Weight.DemiBold)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours = self._view.model(), theme.current()
        if not isinstance(model, CardsModel):
            return
        glance, box = model.glance(index.row()), QRectF(option.rect).adjusted(2.5, 2.5, -2.5, -2.5)
        asking = model.target is None  # then the current card is the answer, and none has a menu
        picked = index == self._view.currentIndex() if asking else glance.name == self.picked
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours["accent" if picked else "border"]))
        if asking and (picked or option.state & QStyle.StateFlag.State_MouseOver):
            painter.setBrush(QColor(colours["selection" if picked else "hover"]))
        painter.drawRoundedRect(box, 5, 5)
        metrics = self._view.fontMetrics()
        inner = _INSET - 2.5
        line = QRectF(box.left() + inner, box.top() + 5, box.width() - 2 * inner, metrics.height())
        painter.setPen(QColor(colours["text"]))
        painter.setFont(self.bold)
        painter.drawText(line, LEFT, self.titles[index.row()])
        if not asking:
            dots = QRectF(line.right() - _DOTS + 2, line.top(), _DOTS, line.height()).toRect()
            theme.icon("dots-horizontal", "muted").paint(painter, dots)
        step = line.width() / len(glance.histogram)
        tall = option.rect.height() - line.height() * _TEXT_LINES
        for at, share in enumerate(glance.histogram):
            height = max(1.0, tall * share) if share else 0
            top = line.bottom() + 3 + tall - height
            bar = QRectF(line.left() + at * step, top, step - 1, height)
            painter.fillRect(bar, QColor(colours["accent" if glance.is_target else "neutral"]))
        small = QFont(self._view.font())
        small.setPixelSize(small.pixelSize() - 1)
        painter.setFont(small)
        painter.setPen(QColor(colours["muted"]))
        line.translate(0, line.height() + tall + 6)
        metrics, cut = QFontMetrics(small), Qt.TextElideMode.ElideRight
        painter.drawText(line, LEFT, metrics.elidedText(glance.span, cut, round(line.width())))
        line.translate(0, line.height() - 1)
        painter.drawText(line, RIGHT, glance.relation)
        shaped = self.badges(glance.name)
        ink = "accent" if shaped else "warning" if glance.gaps else "muted"
        painter.setPen(QColor(colours[ink]))
        state = " · ".join(filter(None, (shaped, glance.gaps))) or glance.kind
        room = round(line.width()) - metrics.horizontalAdvance(f" {glance.relation}")
        painter.drawText(line, LEFT, metrics.elidedText(state, cut, room))
        painter.restore()


class CardList(QListView):
    """Cards of columns, in as many across as fit."""

    def __init__(self, name: str, lines: float = 5.8, letters: int = 20) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self._lines, self._letters = lines, letters
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(name)
        self.painter = CardPainter(self)
        self.setItemDelegate(self.painter)
        self._model: CardsModel | None = None

    def release(self) -> None:
        replace_model(self, None)
        self._model = None

    def show_columns(
        self, table: Table, names: tuple[str, ...], target: str | None, width: int
    ) -> bool:
        """Show a card for each name, and return whether the cards are new."""
        metrics, room = self.fontMetrics(), width - 24
        across = max(1, room // (metrics.horizontalAdvance("0") * self._letters))
        size = QSize(room // across, round(metrics.height() * self._lines))
        stale = not self._model or self._model.key != (table, names, target)
        if stale or size != self.gridSize():
            self.setGridSize(size)
            bold = QFontMetrics(self.painter.bold)
            self.painter.titles = ui.fitting(names, bold, size.width() - 2 * _INSET - _DOTS)
        if stale:
            self._model = CardsModel(self, table, names, target)
            replace_model(self, self._model)
        return stale


class ColumnCards(View):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.list = CardList(_("Columns"))
        ItemMenus(self.list, self._show_menu, self._on_dots)
        sampled = _("Histograms and correlations are from an even sample of the rows.")
        self._caption = ui.label(sampled, "caption", wrap=True)
        self.setLayout(ui.column(self.list, self._caption, FormulaBar(driver), margin=2, gap=2))

    def inputs(self) -> tuple[object, ...]:
        document = self.study.document
        return document.table, document.selection, self.study.view.against, self.width()

    def release(self) -> None:
        self.list.release()

    def refresh(self) -> None:
        table, selection = self.study.document.table, self.study.document.selection
        if self.list.show_columns(table, table.names, selection.target, self.width()):
            self.list.selectionModel().currentChanged.connect(self._pick)
        self.list.painter.badges = partial(badge, selection)
        self.list.painter.picked = against_column(self.study)
        self.list.viewport().update()
        self._caption.setVisible(table.row_count > profile.PROFILED_ROWS)

    def _on_dots(self, index: Index, at: QPoint) -> bool:
        corner = self.list.visualRect(index).topRight() - at
        return corner.x() < _DOTS + _INSET and -corner.y() < _DOTS + _INSET

    def _show_menu(self, index: Index, at: QPoint) -> None:
        show_column_menu(self.session, index.data(), self, at)

    def _pick(self, index: Index) -> None:
        if index.isValid() and index.data() != self.study.document.selection.target:
            self.study.look(against=index.data())


class FormulaBar(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        tip = say(
            'A name, = and a formula, with numbers, "text", [column names], + - * / ^, '
            "= != < <= > >=, and, or, not, and: {calls}",
            calls="; ".join(example for example, _counts in CALLS.values()),
        )
        self.field = QLineEdit(placeholderText=_("age = 2024 - year"), clearButtonEnabled=True)
        ui.described(self.field, _("New column"), str(tip)).textEdited.connect(self._typed)
        self.field.returnPressed.connect(self._keep)
        self._names = QStringListModel(self)
        self.completer = QCompleter(self._names, self)
        self.completer.setWidget(self.field)
        self.completer.activated.connect(self._complete)
        self.result = ui.label(role="caption", wrap=True)
        top = ui.row(ui.label(_("New column")), self.field, ui.button(_("Keep"), self._keep), gap=4)
        self.setLayout(ui.column(top, self.result, margin=(4, 2, 4, 0), gap=1))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.table, self.study.view.formula

    def refresh(self) -> None:
        if (text := self.study.view.formula) != self.field.text():
            self.field.setText(text)
            if text:  # a column's menu began it
                self.field.setFocus()
                self.field.setCursorPosition(0 if text.startswith(" =") else len(text))
        try:
            told, role = preview(self.study.document.table, text), "caption"
        except UserError as error:
            told, role = error.message, "refused" if isinstance(error, FormulaError) else "caption"
        ui.with_role(self.result, role).setText(str(told) if text else "")

    def _begun(self) -> tuple[int, list[str]]:
        typed = self.field.text()[: self.field.cursorPosition()]
        return completions(self.study.document.table, typed)

    def _typed(self, text: str) -> None:
        self.study.look(formula=text)
        self._names.setStringList(self._begun()[1])
        self.completer.complete()

    def _complete(self, name: str) -> None:
        start = self._begun()[0]
        self.field.setSelection(start, self.field.cursorPosition() - start)
        self.field.insert(name)

    def _keep(self) -> None:
        names, text = self.completer.popup(), self.field.text()
        if names and names.isVisible() and names.currentIndex().isValid():
            return  # Enter takes that name
        try:
            preview(self.study.document.table, text)
        except FormulaError as error:
            self.field.setFocus()
            self.field.setCursorPosition(text.rindex(parted(text)[1]) + error.at)
        except UserError as error:
            self.session.fail(error)
        else:
            keep_formula(self.session, text)
