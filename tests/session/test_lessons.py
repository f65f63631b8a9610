"""Each lesson is failed, and then solved, as a student would."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from explorer.session.core import edits
from explorer.session.editing import by_hand
from explorer.session.editing.columns import rename_column
from explorer.session.pages import PLOTS, lessons
from explorer.session.pages.verdict import headline
from explorer.study.data.changes import with_cells
from explorer.study.handout import Answer
from explorer.study.lessons import LESSONS
from explorer.study.lessons.base import Stage
from tests.helpers import series_named


class Student:
    def __init__(self, script):
        self.script = script

    def take(self, name, take=lessons.take_lesson):
        take(self.script.session, next(each for each in LESSONS if type(each).__name__ == name))
        self.script.settle()

    @property
    def attempt(self):
        return self.script.study.view.lesson

    @property
    def work(self):
        return lessons.work_done(self.script.study, self.attempt)

    @property
    def met(self):
        return self.attempt.lesson.check(self.work).met

    @property
    def feedback(self):
        return str(self.attempt.lesson.check(self.work).message)

    @property
    def why(self):
        return str(self.attempt.why)

    def train(self, **values):
        """Whether the goal is met after this run."""
        self.script.set(**values)
        self.script.do("train")
        return self.met


@pytest.fixture
def student(script):
    return Student(script)


def own_table(script, rows=120):
    random = np.random.default_rng(1)
    x = random.uniform(500, 4000, rows)
    z = x / 900 + random.normal(0, 0.4, rows)
    y = 30 + 0.1 * x + 20 * z + random.normal(0, 40, rows)
    path = script.folder / "own.csv"
    np.savetxt(path, np.column_stack([x, z, y]), "%.3f", ",", header="x,z,y", comments="")
    script.open(path)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_the_goal_and_the_reason_have_all_their_figures(student, lesson):
    student.take(lesson.name)
    assert "{" not in f"{student.attempt.goal} {student.why}"


def test_a_first_fit(student):
    student.take("FirstFit")
    assert (student.met, student.feedback) == (False, "No run yet. Press Train.")
    student.script.begin("step")
    student.script.until(lambda: student.script.document.runs)
    assert student.feedback == "This run counts once it has ended."
    student.script.do("stop")
    assert not student.train(epochs=3)
    assert "At epoch 3" in student.feedback
    assert not student.train(epochs="auto", penalty="ridge", lam=1.0)  # that is another J
    assert student.train(penalty="none")
    costs = student.script.run.history.costs
    assert np.argmin(np.diff(costs)) == student.attempt.right == 0
    assert f"from {np.mean(np.square([400, 330, 369, 232, 540])) / 2:,.1f} to" in student.feedback


def test_the_largest_alpha_is_bracketed(student):
    student.take("LargestAlpha")
    area = np.array([2104, 1600, 2400, 1416, 3000])
    X = np.column_stack([np.ones(5), (area - 1416) / (3000 - 1416)])
    limit = 2 / np.linalg.eigvalsh(X.T @ X / 5).max()
    assert not student.train(alpha=0.1, epochs=2)
    assert "too soon" in student.feedback
    assert not student.train(alpha=1.02 * limit, epochs="auto")
    assert not student.train(alpha=0.9 * limit)
    assert not student.train(alpha=1.01 * limit, momentum=0.5)  # it converges, by another rule
    assert student.train(alpha=0.98 * limit, momentum=0.0)
    assert f"2 / c = {limit:.4g}," in student.why


def test_theory_does_not_answer_for_the_student(student):
    def foreseen():
        chart = PLOTS["cost"].shown(student.script.study, 1.5)
        return "forecast" in [series.label for series in chart.series]

    student.take("FlatCurve")  # its question is about that curve
    assert foreseen() and student.script.study.hides(Answer.ADVICE)
    student.take("FirstFit")
    assert not foreseen()
    lessons.go_to_stage(student.script.study, Stage.TRY)
    assert foreseen() and not student.script.study.hides(Answer.ADVICE)
    student.take("LargestAlpha")
    lessons.go_to_stage(student.script.study, Stage.TRY)
    student.train(alpha=2.0)
    assert student.script.study.hides(Answer.ADVICE) and "1.65" not in str(
        headline(student.script.study).sentence
    )
    lessons.go_to_stage(student.script.study, Stage.SEE_WHY)
    assert "1.65" in str(headline(student.script.study).sentence)


def test_the_few_training_rows_stand_out_from_the_held_out_ones(student):
    student.take("Overfitting")
    opacity = {s.label: s.opacity for s in PLOTS["fit"].shown(student.script.study, 1.0).series}
    assert opacity["training rows"] > 3 * opacity["hold-out"]


def test_scaling_needs_a_raw_run_and_a_converged_one(student):
    student.take("Normalize")
    assert not student.train(scaling="minmax")
    assert "untick" in student.feedback
    student.script.do("delete_run")
    assert not student.train(scaling="none")
    assert not student.train(scaling="minmax", alpha=1e-3)
    assert student.train(alpha="auto")


def test_a_flat_curve_is_not_convergence(student):
    student.take("FlatCurve")
    assert not student.train()
    costs = student.script.run.history.costs
    assert costs[len(costs) // 2] - costs[-1] < 0.01 * costs[0]  # it does look flat
    assert student.train(epochs="auto")


def test_overfitting_is_caught_by_the_hold_out(student):
    student.take("Overfitting")
    assert not student.train()
    line = student.script.run.history
    assert not student.train(degree=6, holdout=0.5)  # other rows prove nothing
    assert student.train(holdout=0.965)
    curve = student.script.run.history
    assert student.script.run.dataset.train.count == 12
    assert (
        curve.costs[-1] < 0.6 * line.costs[-1]
        and curve.holdout_costs[-1] > 2 * line.holdout_costs[-1]
    )


def test_no_degree_keeps_a_student_waiting(student):
    student.take("Overfitting")
    for degree in range(1, 9):
        student.train(degree=degree)
        run = student.script.run
        assert run.outcome == "converged" and run.history.epoch <= 100_000


def test_at_the_best_lambda_the_paths_and_the_surface_fill_their_frames(student):
    student.take("CureByRidge")
    student.train(lam="auto")
    study = student.script.study
    PLOTS["constraint"].watches(study)
    student.script.settle()
    paths, surface = (PLOTS[key].shown(study, 1.5) for key in ("coefficient paths", "constraint"))
    assert max(np.abs(student.script.run.end().theta[1:])) > 0.03 * (paths.y.high - paths.y.low)
    assert np.ptp(surface.places(series_named(surface, "budget"))[1]) > 0.1


@pytest.mark.parametrize("name", ["Outlier", "Overfitting", "ByHand"])
def test_a_study_keeps_its_lesson_and_its_progress(student, name, houses):
    student.take(name)
    script, study = student.script, student.script.study
    lessons.predict(study, 1)
    lessons.go_to_stage(study, Stage.TRY)
    if name == "ByHand":
        by_hand.place(study, study.drawn, study.drawn.run.optimum)
    else:
        lessons.demonstrate(study)
    script.settle()
    feedback = student.feedback
    script.do("save", script.folder / "begun.descent")
    script.open(houses)
    script.open(script.folder / "begun.descent")
    attempt = student.attempt
    assert (attempt.stage, attempt.prediction, attempt.revealed) == (Stage.TRY, 1, False)
    assert (student.met, student.feedback, script.study.name) == (True, feedback, "begun.descent")


def test_batch_and_stochastic_must_share_an_alpha(student):
    student.take("Stochastic")
    assert not student.train()
    batch = student.script.run
    assert not student.train(method="sgd", alpha=0.05)
    assert student.train(alpha=batch.settings.alpha)
    assert student.script.run.history.costs[1] < batch.history.costs[1]
    assert str(student.attempt.lesson.options[student.attempt.right]) == "Stochastic descent"


def test_no_alpha_meets_the_budget_but_momentum_does(student):
    student.take("Momentum")
    given = student.attempt.given
    assert not student.train(alpha=2 / (given.bowl.steepest + given.bowl.flattest))
    assert not student.train(alpha="auto", epochs="auto")
    assert not student.train(epochs=given.plan.epochs, scaling="zscore")
    assert student.train(scaling="minmax", momentum="auto")
    student.script.do("undo")
    assert not student.met


def test_ridge_cures_the_curve_unless_it_is_too_weak_or_too_strong(student):
    student.take("CureByRidge")
    study = student.script.study
    assert study.view.enlarged  # the validation curve would give the answer away
    lessons.go_to_stage(study, Stage.TRY)
    assert not study.view.enlarged
    assert not student.train(lam=2e-9)
    assert not student.train(lam=1e4)
    assert not student.train(lam="auto", epochs=1)
    assert student.train(epochs="auto")
    data = student.script.run.dataset
    (X, y), (new, truth) = (part.rows.take(slice(None)) for part in (data.train, data.holdout))
    ridge = make_pipeline(StandardScaler(), Ridge(student.script.run.bowl.lam)).fit(X, y)
    held = np.sqrt(np.mean((truth - ridge.predict(new)) ** 2))
    assert student.feedback.endswith(f"and {held:.3g} held out.")


def test_lasso_makes_one_zero_and_ridge_none(student):
    student.take("LassoZeros")
    assert not student.train()
    assert not student.train(lam=1e4)  # both are 0
    assert not student.train(lam=50.0)
    assert "θ₂ = 0." in student.feedback and "with ridge" in student.feedback
    assert not student.train(penalty="ridge", lam=0.1)
    assert student.train(lam=30.0)
    assert student.script.run.end().theta.all()


@pytest.mark.parametrize("name", ["CureByRidge", "LassoZeros"])
@pytest.mark.parametrize("own", [False, True])
def test_show_me_solves_a_penalty_lesson(student, name, own):
    take_on_either(student, name, own)
    assert not student.met
    lessons.demonstrate(student.script.study)
    student.script.settle()
    assert student.met


def take_on_either(student, name, own):
    if own:
        own_table(student.script)
        student.script.do("train")
    student.take(name, lessons.take_on_open_table if own else lessons.take_lesson)
    table, selection = student.script.document.table, student.script.document.selection
    return (table.column(each).values for each in (*selection.features, selection.target))


@pytest.mark.parametrize("own", [False, True])
def test_the_hand_must_come_near_the_best_line(student, own):
    x, y = take_on_either(student, "ByHand", own)
    study, best = student.script.study, np.polyfit((x - x.min()) / np.ptp(x), y, 1)[::-1]
    assert (student.met, student.feedback) == (False, "You have not moved the line yet.")
    by_hand.place(study, study.drawn, best * [1, 0.7])
    assert not student.met
    by_hand.place(study, study.drawn, best * [1, 0.98])
    assert student.met
    by_hand.place(study, study.drawn, best * 0)
    assert student.met  # the best so far stands
    for step in Stage:
        lessons.go_to_stage(study, step)
        labels = [series.label for series in PLOTS["fit"].shown(study, 1.0).series]
        assert ("exact fit" in labels) == (step is Stage.SEE_WHY)


@pytest.mark.parametrize("own", [False, True])
def test_one_far_point_turns_the_line_and_a_central_one_does_not(student, own):
    x, y = take_on_either(student, "Outlier", own)
    script, order = student.script, np.argsort(np.abs(x - x.mean()))

    def pull_down(row):
        target = script.document.selection.target
        script.study.edit(
            edits.use_table, with_cells(script.document.table, row, {target: y.min()})
        )
        script.settle()

    assert not student.met
    pull_down(order[0])
    assert not student.met and student.feedback.startswith("One point changed")
    pull_down(x.argmax())
    assert (student.met, student.feedback) == (False, "2 points have changed. Undo all but one.")
    script.do("undo")
    script.do("undo")
    pull_down(x.argmax())
    slope = np.polyfit(x, np.where(np.arange(len(y)) == x.argmax(), y.min(), y), 1)[0]
    assert student.met and student.feedback.endswith(f"to {slope:.4g}.")


@pytest.mark.parametrize(
    ("name", "outcomes"),
    [
        ("FirstFit", ["converged"]),
        ("LargestAlpha", ["diverged", "unfinished", "converged"]),
        ("Normalize", ["unfinished", "converged"]),
        ("FlatCurve", ["unfinished"]),
        ("Overfitting", ["converged", "converged"]),
        ("Stochastic", ["unfinished", "unfinished"]),
        ("Momentum", ["unfinished", "converged"]),
    ],
)
def test_show_me_plays_runs_that_end_as_the_lesson_says(student, name, outcomes):
    student.take(name)
    lessons.demonstrate(student.script.study)
    student.script.settle()
    assert [run.outcome for run in student.script.document.runs] == outcomes


@pytest.mark.parametrize(
    ("name", "tries"),
    [
        ("FirstFit", [{}]),
        ("Normalize", [{}, {"scaling": "minmax"}]),
        ("FlatCurve", [{}, {"epochs": "auto"}]),
        ("Overfitting", [{}, {"degree": 4}]),
        ("Stochastic", [{}, {"method": "sgd"}]),
        ("Momentum", [{}, {"momentum": "auto"}]),
    ],
)
def test_a_lesson_runs_on_the_open_table(student, name, tries):
    own_table(student.script)
    student.script.do("train")
    before = student.script.document
    student.take(name, lessons.take_on_open_table)
    assert student.script.document.table is before.table
    assert student.feedback == "No run yet. Press Train."  # the earlier run does not count
    student.script.do("undo")
    assert student.script.document == before
    student.script.do("redo")
    assert [student.train(**each) for each in tries] == [False] * (len(tries) - 1) + [True]


def test_a_lesson_taken_again_begins_at_its_start_and_not_at_the_last_run(student):
    student.take("ByHand")
    student.train()
    student.take("ByHand", lessons.take_on_open_table)
    assert not student.script.study.drawn.theta.any()
    student.train()
    assert student.script.study.drawn.theta.all()


def test_a_lesson_does_not_inherit_the_plot_options_of_the_last(student):
    student.take("FlatCurve")
    student.take("ByHand", lessons.take_on_open_table)
    assert student.script.study.view.log_cost is None
    student.take("FirstFit", lessons.take_on_open_table)
    assert not student.script.study.view.squares


def test_a_table_that_would_not_show_it_is_refused_with_a_way_on(student, houses):
    script = student.script
    script.open(houses)
    before = script.document
    student.take("Overfitting", lessons.take_on_open_table)
    assert (script.notice, script.document) == ("This lesson needs at least 24 rows.", before)
    script.session.notice.action()
    script.settle()
    assert student.attempt.given.dataset.table.source.name == "penguins.csv"


@pytest.mark.parametrize("name", [type(lesson).__name__ for lesson in LESSONS])
def test_a_lesson_on_a_table_with_no_feature_ticked_asks_for_one(student, houses, name):
    script = student.script
    script.open(houses)
    script.study.edit(edits.select, replace(script.document.selection, features=()))
    student.take(name, lessons.take_on_open_table)
    assert "feature" in script.notice
    assert student.attempt is None


def test_a_prediction_stands_once_the_answer_is_seen(student):
    student.take("LargestAlpha")
    study = student.script.study
    lessons.predict(study, 1)
    assert str(student.attempt.judgement).startswith("You predicted it")
    lessons.predict(study, 0)
    lessons.go_to_stage(study, Stage.SEE_WHY)
    lessons.go_to_stage(study, Stage.PREDICT)
    lessons.predict(study, 1)
    assert str(student.attempt.judgement).startswith("Not as you predicted")


def test_a_lesson_ends_when_a_column_is_renamed(script):
    lessons.take_lesson(script.session, LESSONS[0])
    script.settle()
    rename_column(script.session, script.document.selection.target, "other")
    script.settle()
    lessons.demonstrate(script.study)
    script.settle()
    assert (script.study.view.lesson, script.document.selection.target) == (None, "other")


def test_runs_in_waiting_do_not_bring_back_an_old_name(at_houses):
    script, old = at_houses, (at_houses.document.selection, at_houses.document.settings)
    rename_column(script.session, "price", "cost")
    script.settle()
    script.study.playback.train([old])
    script.settle()
    assert script.document.selection.target == "cost"


def test_a_line_leaves_zero_to_one_and_the_s_curve_does_not(student):
    student.take("NoStraightLine")
    assert not student.train()
    assert student.feedback == "Its predictions run from −0.12 to 0.92."
    assert student.train(loss="logistic")
    # Dalal, Fowlkes and Hoadley's own figures.
    assert student.script.run.end().coefficients == pytest.approx([15.043, -0.2322], abs=1e-3)


def test_lambda_tames_the_boundary(student):
    student.take("CurvedBoundary")
    assert not student.train()
    assert not student.train(lam=1e5)
    assert student.train(lam="auto")
    assert "log loss" in student.why


def test_newton_must_be_seen_beside_the_plain_loop(student):
    student.take("NewtonsMethod")
    assert not student.train(optimizer="newton")
    assert student.script.run.history.epoch <= 10
    assert student.train(optimizer="plain")
