"""The About box, with the credits."""

from html import escape

from explorer.gui import theme
from explorer.gui.controls.grids import Page
from explorer.gui.controls.widgets import STRETCH, column, label, row
from explorer.gui.dialogs.side_dialog import SideDialog
from explorer.messages import _, say
from explorer.study.data.samples import SAMPLES

_LIBRARIES = (
    "Qt for Python (LGPL), pyqtgraph, NumPy, SciPy, pandas, Matplotlib, chardet, CleverCSV, "
    "python-calamine, msgspec, Jinja, Rich, Babel, platformdirs, threadpoolctl, QtAwesome, "
    "Material Design Icons"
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
        credits = Page(_("Credits"))
        credits.show_html("".join(f"<p>{escape(text)}</p>" for text in paragraphs))
        layout = column(row(bird, title, STRETCH, gap=14), credits, self.buttons, margin=14)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.size_in_lines(34, 29)
