from PIL import Image

from explorer.session.core import edits
from explorer.session.core.view_state import ViewState
from explorer.session.files.autosave import kept_studies
from explorer.session.files.opening import open_source
from explorer.session.plots import animated_charts
from explorer.study.handout import Handout
from explorer.tables.options import ReadOptions

WORDS = "Week 2: <b>α</b> & {you}", "Press Step.\n\n=1+1 é texto"


def test_a_study_opens_for_a_student_as_the_lecturer_left_it(at_houses, houses):
    script, path = at_houses, at_houses.folder / "week2.descent"
    script.do("train")
    script.set(alpha=0.1)
    script.do("train")
    script.study.playback.show(1)
    script.study.playback.seek(7)
    script.study.look(workspace="model", third="paths", log_cost=False, presenting=True)
    script.study.edit(edits.write_handout, *WORDS)
    theta = script.study.moment.theta
    script.do("save", path)
    script.open(houses)
    script.study.view = ViewState()
    assert not script.document.handout
    script.open(path)
    view, moment = script.study.view, script.study.moment
    assert script.document.handout == Handout(*WORDS)
    assert (view.workspace, view.third, view.log_cost) == ("model", "paths", False)
    assert (moment.run.number, moment.epoch, view.presenting) == (1, 7, False)
    assert moment.theta.tolist() == theta.tolist()


def test_instructions_alone_are_work_to_keep_and_to_undo(at_houses):
    script = at_houses
    script.study.edit(edits.write_handout, *WORDS)
    script.settle()
    open_source(script.session, script.document.table.source, ReadOptions(decimal="."))
    script.settle()
    assert script.document.handout == Handout(*WORDS)
    script.do("undo")
    script.do("undo")
    assert not script.document.handout
    script.open(kept_studies()[0])
    assert script.document.handout == Handout(*WORDS)


def test_an_animation_has_the_chosen_views_whatever_happens_next(at_houses):
    script = at_houses
    script.do("train")
    script.study.look(third="paths", log_cost=False)
    charts, end = animated_charts(script.study), script.run.end()
    script.study.look(third="surface", log_cost=True)
    script.do("delete_run")
    _fit, cost, third = charts(end)
    assert (cost.y.label, third.title) == ("cost J", "θ paths")


def test_the_window_exports_the_whole_run_and_refuses_another_ending(at_houses, monkeypatch):
    monkeypatch.setattr("explorer.study.charts.film.FRAMES", 3)
    script = at_houses
    script.do("train")
    script.study.playback.seek(0)
    script.do("export_animation", script.folder / "run.mp4")
    assert script.notice == "The name must end in one of: .gif."
    script.do("export_animation", script.folder / "run.gif")
    with Image.open(script.folder / "run.gif") as gif:
        assert gif.n_frames == 3
    assert script.study.moment.epoch == 0
