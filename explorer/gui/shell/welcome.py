"""What introduces the app: the welcome page, the About dialog, and the manual of docs/."""

from functools import partial
from html import escape
from importlib import resources
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.dialogs import SideDialog
from explorer.gui.controls.text import RichText
from explorer.messages import _, say
from explorer.session.core.autosave import kept_studies, kept_title
from explorer.session.files.opening import ask_to_open, open_blank, open_file, open_sample
from explorer.session.pages.lessons import take_lesson
from explorer.session.session import Session
from explorer.study.data.samples import SAMPLES
from explorer.study.lessons import LESSONS

# It lies beside assets/ in a checkout, a wheel and a bundle alike.
INDEX = Path(str(resources.files("explorer.assets"))).parent / "docs" / "README.md"


class Welcome(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        ui.with_role(self, "drop")
        bird = ui.label()
        bird.setPixmap(theme.app_icon().pixmap(104))
        keys = ui.key_name("Ctrl+V")
        drop = say("Drop a CSV file or a workbook here, or paste cells with {keys}.", keys=keys)
        lines = [
            bird,
            ui.label(_("Watch gradient descent fit your own data"), "huge"),
            ui.label(drop, "large"),
        ]
        starts = [ui.button(_("Open a table…"), partial(ask_to_open, session), role="primary")]
        for last in kept_studies()[:1]:
            resume = partial(open_file, session, last)
            starts.append(ui.button(_("Continue the last study"), resume, kept_title(last)))
        first = partial(take_lesson, session, LESSONS[0])
        starts.append(ui.button(_("Take the first lesson"), first))
        starts.append(ui.button(_("Draw your own points"), partial(open_blank, session)))
        invitation = ui.label(_("Or watch it on a sample"), "muted")
        invitation.setContentsMargins(0, 18, 0, 0)
        watch = partial(open_sample, session, train=True)
        samples = [
            ui.button(str(sample.title), partial(watch, sample), str(sample.credit))
            for sample in SAMPLES
        ]
        for line in (*lines, invitation):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = (
            ui.row(ui.STRETCH, *starts, ui.STRETCH, margin=8),
            invitation,
            ui.row(ui.STRETCH, *samples, ui.STRETCH),
        )
        self.setLayout(ui.column(ui.STRETCH, *lines, *choices, ui.STRETCH, gap=10))
        self.setFocusProxy(starts[0])


_LIBRARIES = (
    "Qt for Python (LGPL), pyqtgraph, NumPy, SciPy, pandas, Matplotlib, chardet, "
    "python-calamine, pyreadstat, arro3, lxml, msgspec, Jinja, Rich, Babel, platformdirs, "
    "threadpoolctl, QtAwesome, Material Design Icons"
)


class AboutDialog(SideDialog):
    def __init__(self) -> None:
        from importlib.metadata import version

        super().__init__(_("About Descent Explorer"))
        bird = ui.label()
        bird.setPixmap(theme.app_icon().pixmap(72))
        release = say("Version {version}", version=version("descent-explorer"))
        title = ui.column(
            ui.STRETCH,
            ui.label("Descent Explorer", "huge"),
            ui.label(release, "muted"),
            ui.STRETCH,
            gap=0,
        )
        paragraphs = [
            _("Linear and logistic regression by gradient descent, on your own table."),
            _("The method and its notation follow Andrew Ng's CS229 lecture notes."),
            _("The bird is the uirapuru-laranja, a small manakin of Brazil's forests."),
            *(f"{sample.title}: {sample.credit}" for sample in SAMPLES),
            _("Built with {libraries}.", libraries=_LIBRARIES),
        ]
        credits = RichText(_("Credits"))
        credits.show_html("".join(f"<p>{escape(text)}</p>" for text in paragraphs))
        top = ui.row(bird, title, ui.STRETCH, gap=14)
        self.setLayout(ui.column(top, credits, self.buttons, margin=14, grow=credits))
        self.size_in_lines(34, 29)


class Manual(SideDialog):
    def __init__(self) -> None:
        super().__init__(_("Manual"))
        self.page = page = RichText(_("Manual"))
        page.document().setDocumentMargin(14)
        page.anchorClicked.connect(self.follow)
        ways = ui.button(_("Back"), page.backward), ui.button(_("Contents"), page.home)
        self.setLayout(ui.column(page, ui.row(*ways, ui.STRETCH, self.buttons), margin=8))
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
