"""The `train` command."""

import argparse

from explorer.cli.arguments import declared_in, reading_from
from explorer.cli.terminal import progress_bar, show, show_grid, tell, tell_notes, with_flags
from explorer.exports.files.model_file import model_json
from explorer.exports.formats import export_model, format_for
from explorer.messages import Message, UserError, _, say
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.progress import Progress
from explorer.study.data.request import requested, with_new_columns
from explorer.study.data.selection import Selection
from explorer.study.explain.coefficients import equation_at, theta_grid
from explorer.study.explain.concerns import assess
from explorer.study.explain.metrics import in_own_units
from explorer.study.explain.scores import about_unscored, scores_grid
from explorer.study.explain.statistics import diagnosis_of, statistics
from explorer.study.explain.verdict import Tone, judge, slowness
from explorer.study.predict.trained import TrainedModel, trained_model
from explorer.study.run import Moment, Need, Run, prepared_run
from explorer.tables.reader import read_table
from explorer.tables.source import Source

DIVERGED = 3


def asked_run(flags: argparse.Namespace) -> Run:
    """The run that the flags ask for, at epoch 0."""
    settings = Settings(**declared_in(flags, Settings))
    if settings.conflict:
        raise UserError(settings.conflict)
    with progress_bar(_("Reading")) as progress:
        table = read_table(Source.of_file(flags.file), reading_from(flags), progress)
    table = with_new_columns(table, flags.column)
    asked = declared_in(flags, Selection)
    selection = requested(table, flags.target, flags.features, _note, seed=settings.seed, **asked)
    with progress_bar(_("Preparing")) as progress:
        run = prepared_run(table, selection, settings, progress)
    tell_notes(run.dataset.notes)
    return run


def train(flags: argparse.Namespace) -> int:
    if flags.out:
        format_for(flags.out, flags.file)
    run = asked_run(flags)
    _warn_if_slow(run)
    with progress_bar(_("Training")) as progress:
        _descend(run, flags.log_every, progress)

    moment = run.end()
    if run.outcome is Outcome.DIVERGED:
        tell(judge(moment).sentence)
        tell(say("Try a smaller --alpha, or --alpha auto. No model was written."))
        return DIVERGED
    with progress_bar(_("Scoring")) as progress:
        model = trained_model(moment, progress)
        doubt = export_model(flags.out, moment, model, progress) if flags.out else None
    tell_notes(filter(None, (about_unscored(model.metrics.cv), doubt)))
    verdict = assess(moment, model.metrics)
    if flags.json:
        print(model_json(model), end="")
        if verdict.tone is not Tone.GOOD or run.plan.too_slow:
            tell(verdict.sentence)
    else:
        show(verdict.sentence)
        _summarize(moment, model)
    if flags.out:
        tell(say("Wrote {path}.", path=flags.out))
    return 0


def _note(message: Message) -> None:
    tell_notes([message])


def _warn_if_slow(run: Run) -> None:
    if warning := slowness(run):
        told, fix = warning.sentence, warning.fix
        if fix and fix.settings and (words := fix.settings.flag_words(run.settings)):
            told = with_flags(told, fix.label, words)
        _note(told)


def _descend(run: Run, log_every: int | None, progress: Progress) -> None:
    logged = 0

    def report(share: float) -> None:
        nonlocal logged
        while log_every and logged <= run.history.epoch:
            cost = float(run.history.costs[logged])
            tell(say("epoch {epoch}: J = {cost}", epoch=str(logged), cost=cost))
            logged += log_every
        progress(share)

    run.descent.finish(report)
    report(1.0)


def _summarize(moment: Moment, model: TrainedModel) -> None:
    show()
    show(equation_at(moment))
    show_grid(theta_grid(moment))
    show_grid(scores_grid(model.metrics, model.design, model.target, moment.outcome))
    cv, score = model.metrics.cv, model.design.loss.judge
    if cv and moment.outcome is not Outcome.CONVERGED and (error := in_own_units(cv)[score.name]):
        words = {"score": score.title, "error": error}
        show(say("The exact answer has a validated {score} of {error}.", **words))
    if not moment.run.has(Need.SHRINKAGE):
        found = statistics(moment.run, diagnosis_of(moment.run.dataset))
        show_grid(found.grid)
        show()
        for remark in found.remarks:
            show(remark)
    show()
    settings, limit = moment.run.describe(), model.training.alpha_limit
    show(
        say(
            "{rows} training rows; {settings}; {limit}; J = {cost}, J* = {lowest}.",
            rows=model.training.rows_used,
            settings=settings,
            limit=say("stable limit {limit}", limit=limit) if limit else say("no stable limit"),
            cost=model.training.cost,
            lowest=model.optimum.cost,
        )
    )
