"""The page that asks which column to predict."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from explorer.gui.controls.layouts import column
from explorer.gui.controls.widgets import label, with_role
from explorer.gui.data.columns import CardList
from explorer.gui.view import Driver, View
from explorer.messages import _, say, shortened
from explorer.session.pages import question


class Question(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        heading = _("What do you want to predict?")
        self.cards = CardList(heading, lines=8, letters=24)
        with_role(self.cards, "answers").viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.cards.clicked.connect(self._answer)
        self._hint = label(role="muted", wrap=True)
        page = column(label(heading, "huge"), self._hint, self.cards, margin=24, grow=self.cards)
        with_role(self, "card").setLayout(page)
        self.setFocusProxy(self.cards)

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.table, self.width()

    def release(self) -> None:
        self.cards.release()

    def refresh(self) -> None:
        table = self.study.document.table
        if self.cards.show_columns(table, question.options(table), None, self.width() - 50):
            self.cards.setCurrentIndex(self.cards.model().index(0, 0))
            self.cards.setFocus()
        hint = say(
            "The likeliest columns of {file} come first. Click one, or press Enter for the one "
            "that is marked.",
            file=shortened(table.source.name, 48),
        )
        self._hint.setText(str(hint))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._answer()
        else:
            event.ignore()

    def _answer(self) -> None:
        # The cards are a frame behind a table that has just been opened or read again.
        name = self.cards.currentIndex().data()
        if self.study.view.asking and name in question.options(self.study.document.table):
            question.set_target(self.study, name)
