"""The manual: the pages of docs/, which ship with the app."""

from importlib import resources
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor

from explorer.gui.controls.dialogs import SideDialog
from explorer.gui.controls.layouts import STRETCH, column, row
from explorer.gui.controls.text import RichText
from explorer.gui.controls.widgets import button
from explorer.messages import _

# It lies beside assets/ in a checkout, a wheel and a bundle alike.
INDEX = Path(str(resources.files("explorer.assets"))).parent / "docs" / "README.md"


class Manual(SideDialog):
    def __init__(self) -> None:
        super().__init__(_("Manual"))
        self.page = page = RichText(_("Manual"))
        page.document().setDocumentMargin(14)
        page.anchorClicked.connect(self.follow)
        ways = button(_("Back"), page.backward), button(_("Contents"), page.home)
        self.setLayout(column(page, row(*ways, STRETCH, self.buttons), margin=8))
        self.size_in_lines(64, 44)
        page.setSource(QUrl.fromLocalFile(INDEX))

    def follow(self, link: QUrl) -> None:
        """Turn to a page and its heading. Any other link leads out of the manual, and is left."""
        path = Path(self.page.source().resolved(link).toLocalFile())
        if path.suffix == ".md" and path.is_file():
            self.page.setSource(QUrl.fromLocalFile(path))
            block, heading = self.page.document().begin(), _letters(link.fragment())
            while heading and block.isValid():
                if block.blockFormat().headingLevel() and _letters(block.text()) == heading:
                    self.page.moveCursor(QTextCursor.MoveOperation.End)  # so it comes out on top
                    self.page.setTextCursor(QTextCursor(block))
                    break
                block = block.next()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
