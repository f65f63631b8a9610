import runpy

import pytest
from PIL import Image

from explorer.messages.course import COURSERA, set_course
from explorer.session.core import edits
from explorer.session.core.autosave import kept_studies
from explorer.session.core.view_state import ViewState
from explorer.session.files.opening import open_source
from explorer.session.pages import PLOTS
from explorer.session.plots import animated_charts
from explorer.study.explain.steps import steps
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


def test_a_handout_hides_the_answers_and_keeps_the_students(at_houses):
    script, path = at_houses, at_houses.folder / "task.descent"
    script.set(features=("area",), alpha=9.0)
    script.do("train")

    def told():
        charts = (PLOTS[key].shown(script.study, 1.5) for key in ("fit", "cost", "surface"))
        return script.verdict + " ".join(s.label for chart in charts for s in chart.series)

    answers = "stable limit", "exact fit", "J*", "optimum"
    assert all(answer in told() for answer in answers)
    script.study.edit(edits.write_handout, "Week 2", "Why?", True, "Ana", "α is too large")
    script.do("save", path)
    script.open(path)
    assert "Diverged" in told() and not any(answer in told() for answer in answers)
    assert (script.document.handout.student, script.study.name) == ("Ana", "Week 2 – task.descent")


def test_runs_are_named_by_what_differs(at_houses):
    script = at_houses
    for values in {"alpha": 0.1, "epochs": 9}, {"alpha": 0.3}, {"scaling": "zscore"}:
        script.set(**values)
        script.do("train")
    legend = [series.label for series in PLOTS["cost"].shown(script.study, 1.5).named]
    assert legend[:3] == ["1: min-max · α 0.1", "2: min-max · α 0.3", "3: z-score"]


@pytest.mark.parametrize("typed", ["0.001, 9, 1", "0,001; 9 1", "0.001,9,1"])
def test_a_sweep_of_ones_own_says_which_run_diverged(at_houses, typed):
    script = at_houses
    script.do("sweep_own")
    sweep = script.asked[-1][-1]
    for wrong in "0.1 fast", "-1", "":
        sweep(wrong)
        assert "α" in script.notice and not script.document.runs
    sweep(typed)
    script.settle()
    assert script.verdict.endswith("arrival: α 1. Not there: α 0.001. Diverged: α 9.")


def test_the_coursera_conventions_reach_the_steps_but_not_the_users_names(script):
    set_course(COURSERA)
    (path := script.folder / "t.csv").write_text("epoch θ,y\n1,3\n2,4\n4,8\n")
    script.open(path)
    script.set(scaling="none", alpha=0.1, epochs=1)
    _scaling, _ones, errors, *_, slopes, update = steps(script.study.drawn)
    assert errors.formula == "h = w·x + b,   e = h − y"
    assert errors.grid.rows[0][1:4] == ("3", "0", "−3")
    assert (slopes.formula, slopes.working[:10]) == ("∂J/∂w = Xᵀe / m", "∂J/∂b = −5")
    assert update.formula.endswith("b ← b − (α / m) Σ e")
    assert [row[0] for row in update.grid.rows] == ["b intercept", "w₁ epoch θ"]
    script.do("train")
    assert script.verdict.startswith("Unfinished after 1 iteration. (w, b) is off")


@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
@pytest.mark.parametrize("y", [[3, 5, 4, 9, 8, 12], [0, 1, 0, 1, 0, 1]])
def test_the_scripts_loop_repeats_the_run_and_passes_the_check(script, penalty, y, capsys):
    x = [1, 2, 3, 5, 7, 8]
    (path := script.folder / "t.csv").write_text("x,y\n" + "\n".join(map("{},{}".format, x, y)))
    script.open(path)
    script.set(alpha=0.5, epochs=40, penalty=penalty, **({} if penalty == "none" else {"lam": 0.1}))
    script.do("train")
    script.do("export_script", script.folder / "model.py")
    theta = runpy.run_path(str(script.folder / "model.py"))["train"]({"x": x}, y)
    assert theta == pytest.approx(script.study.moment.theta)
    script.do("homework")
    script.study.look(printed=capsys.readouterr().out)
    script.until(lambda: "Checking" not in script.verdict)
    assert script.verdict.startswith("Your numbers agree")
