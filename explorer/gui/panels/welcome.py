"""What the window shows before a table is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from explorer.gui import theme
from explorer.gui.controls.widgets import STRETCH, button, column, label, row, with_role
from explorer.messages import _
from explorer.session.files.autosave import kept_studies, kept_title
from explorer.session.files.opening import ask_to_open, open_blank, open_file, open_sample
from explorer.session.learning import take_lesson
from explorer.session.session import Session
from explorer.study.data.samples import SAMPLES
from explorer.study.lessons import LESSONS


class Welcome(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        with_role(self, "drop")
        bird = label()
        bird.setPixmap(theme.app_icon().pixmap(104))
        lines = [
            bird,
            label(_("Watch gradient descent fit your own data"), "huge"),
            label(_("Drop a CSV file or a workbook here, or paste cells with Ctrl+V."), "large"),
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
        self.setLayout(
            column(
                STRETCH,
                *lines,
                row(STRETCH, *starts, STRETCH, margin=8),
                invitation,
                row(STRETCH, *samples, STRETCH),
                STRETCH,
                gap=10,
            )
        )
        self.setFocusProxy(starts[0])
