"""Saving the study when asked, and the background write that exports share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.messages import Message, _, joined, say
from explorer.progress import Progress
from explorer.session.core.document import Document
from explorer.session.core.view_state import ViewState
from explorer.session.files.storage import save_study
from explorer.session.session import Notice, Session
from explorer.study.explain.verdict import Tone


def save_as(session: Session, document: Document, view: ViewState) -> None:
    source = document.table.source
    kinds = {STUDY_SUFFIX: _("Study")}
    if not (path := session.host.ask_save(_("Save the study"), Path(source.name).stem, kinds)):
        return
    whole = say("Saved the study, with its data, to {path}.", path=path)
    doubt = say(
        "{name} has changed or gone since it was read, so the study holds the table as you see it, "
        "and cannot read it under other options.",
        name=source.name,
    )

    def done(intact: bool) -> None:
        if session.study and session.study.document.table.source is source:
            session.study.file_name = path.name
        session.autosave.saved(document)
        session.host.remember(path)
        session.tell(
            Notice(Tone.GOOD, whole) if intact else Notice(Tone.WARNING, joined(whole, doubt))
        )

    session.jobs.start(say("Writing"), partial(save_study, path, document, view), done, writes=True)


def write(
    session: Session,
    path: Path,
    work: Callable[[Progress], Message | None],
    done: Message | None = None,
) -> None:
    """Run `work`, which writes `path` and may return a warning, and then tell the user."""
    news = done or say("Wrote {path}.", path=path)

    def tell(doubt: Message | None) -> None:
        tone, message = (Tone.WARNING, joined(news, doubt)) if doubt else (Tone.GOOD, news)
        session.tell(Notice(tone, message))

    session.jobs.start(say("Writing"), work, tell, writes=True)
