"""The welcome page, shown before a table is open, and the About dialog."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from explorer.gui import theme
from explorer.gui.controls.dialogs import SideDialog
from explorer.gui.controls.layouts import STRETCH, column, row
from explorer.gui.controls.text import RichText
from explorer.gui.controls.widgets import button, key_name, label, with_role
from explorer.messages import _, say
from explorer.session.files.autosave import kept_studies, kept_title
from explorer.session.files.opening import ask_to_open, open_blank, open_file, open_sample
from explorer.session.pages.lessons import take_lesson
from explorer.session.session import Session
from explorer.study.data.samples import SAMPLES
from explorer.study.lessons import LESSONS


class Welcome(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        with_role(self, "drop")
        bird = label()
        bird.setPixmap(theme.app_icon().pixmap(104))
        keys = key_name("Ctrl+V")
        drop = say("Drop a CSV file or a workbook here, or paste cells with {keys}.", keys=keys)
        lines = [
            bird,
            label(_("Watch gradient descent fit your own data"), "huge"),
            label(drop, "large"),
        ]
        starts = [button(_("Open a table…"), partial(ask_to_open, session), role="primary")]
        for last in kept_studies()[:1]:
            resume = partial(open_file, session, last)
            starts.append(button(_("Continue the last study"), resume, kept_title(last)))
        first = partial(take_lesson, session, LESSONS[0])
        starts.append(button(_("Take the first lesson"), first))
        starts.append(button(_("Draw your own points"), partial(open_blank, session)))
        invitation = label(_("Or watch it on a sample"), "muted")
        invitation.setContentsMargins(0, 18, 0, 0)
        watch = partial(open_sample, session, train=True)
        samples = [
            button(str(sample.title), partial(watch, sample), str(sample.credit))
            for sample in SAMPLES
        ]
        for line in (*lines, invitation):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = (
            row(STRETCH, *starts, STRETCH, margin=8),
            invitation,
            row(STRETCH, *samples, STRETCH),
        )
        self.setLayout(column(STRETCH, *lines, *choices, STRETCH, gap=10))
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
        bird = label()
        bird.setPixmap(theme.app_icon().pixmap(72))
        release = say("Version {version}", version=version("descent-explorer"))
        title = column(
            STRETCH, label("Descent Explorer", "huge"), label(release, "muted"), STRETCH, gap=0
        )
        paragraphs = [
            _("Linear regression by gradient descent, on your own table."),
            _("The method and its notation follow Andrew Ng's CS229 lecture notes."),
            _("The bird is the uirapuru-laranja, a small manakin of Brazil's forests."),
            *(f"{sample.title}: {sample.credit}" for sample in SAMPLES),
            str(say("Built with {libraries}.", libraries=_LIBRARIES)),
        ]
        credits = RichText(_("Credits"))
        credits.show_html("".join(f"<p>{escape(text)}</p>" for text in paragraphs))
        top = row(bird, title, STRETCH, gap=14)
        self.setLayout(column(top, credits, self.buttons, margin=14, grow=credits))
        self.size_in_lines(34, 29)
