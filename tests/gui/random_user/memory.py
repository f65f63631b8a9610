"""What the user has made so far, none of which may be lost."""

from explorer.progress import unwatched
from explorer.session.core.autosave import kept_studies
from explorer.session.core.storage import open_study
from explorer.session.core.view_state import ViewState


def work_in(document):
    runs = [(run.title, run.hidden, run.settings, run.history.epoch) for run in document.runs]
    table = document.table
    cells = [(column.name, column.values.tobytes()) for column in table.columns]
    return runs, document.handout, document.selection, document.settings, cells


class Memory:
    def __init__(self, user):
        self.user = user
        self.study, self.document = user.study, user.study.document

    def check(self):
        earlier, before, study = self.study, self.document, self.user.study
        self.study, self.document = study, study.document
        if study is earlier:
            steps = *study.undo_list.past, study.document, *study.undo_list.future
            within_reach = {run.number for document in steps for run in document.runs}
            assert {run.number for run in before.runs} <= within_reach, "a run is lost"
        elif earlier.document.holds_work:
            self._check_kept(earlier.document)

    def _check_kept(self, closed):
        autosave = self.user.session.autosave
        self.user.until(
            lambda: all(each.document is not closed for each in autosave.unkept.values())
        )
        files = *kept_studies(), *self.user.folder.glob("*.descent")
        found = (open_study(path, ViewState(), unwatched) for path in files)
        kept = next((each for each in found if work_in(each.document) == work_in(closed)), None)
        assert kept, f"no file has the study that was closed: {work_in(closed)[:-1]}"
        assert kept.doubts == ()
