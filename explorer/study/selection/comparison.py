"""The models of a study, each once however often it was trained, and how they stand, in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from explorer.messages import Message, _, format_number, say, say_count, shown_name
from explorer.study.explain.metrics import as_validated
from explorer.study.explain.shape import shaping_of
from explorer.study.run import Run
from explorer.study.selection.differences import Model, Standing

_NAMED_FEATURES, _NAMED_LETTERS = 3, 24


@dataclass(frozen=True)
class Contender:
    model: Model
    run: Run  # the latest that trained it, or else the one that Train would start
    trained: bool

    @property
    def title(self) -> str:
        return self.run.title if self.trained else _("Not trained yet")


def entries(runs: Sequence[Run], upcoming: Run) -> list[Contender]:
    """All take the folds of the upcoming run, whose model is first."""

    def entry(run: Run, trained: bool) -> Contender:
        settings = as_validated(run.settings, run.bowl.lam, folds_of=upcoming.settings)
        return Contender((run.dataset, settings), run, trained)

    found = [entry(upcoming, False), *(entry(run, True) for run in runs)]
    return [*{each.model: each for each in found}.values()]


@dataclass(frozen=True)
class Comparison:
    entries: tuple[Contender, ...]  # the one now chosen is first
    standings: Mapping[Model, Standing]

    @property
    def in_order(self) -> list[Contender]:
        """The entries as they were made, so that restoring one moves none."""
        return sorted(self.entries, key=lambda entry: (not entry.trained, entry.run.number))

    @property
    def target(self) -> str:
        return self.entries[0].run.dataset.selection.target

    def sentence(self) -> Message | None:
        if len(self.entries) < 2:
            return None
        found = [(self.standings[entry.model].difference, entry) for entry in self.entries]
        others = [(gap, entry) for gap, entry in found if gap]
        if not others:
            return say("No other model can be compared with the one now chosen.")
        if better := [(gap.value, entry.title) for gap, entry in others if -gap.value > gap.margin]:
            return say("{run} is clearly better than the model now chosen.", run=min(better)[1])
        if all(gap.clear for gap, _entry in others):
            return say("The model now chosen is clearly the best.")
        return say("No model is clearly better than the one now chosen.")


def worded(standing: Standing) -> Message:
    if standing.objection:
        return say("not comparable: {why}", why=standing.objection)
    if (gap := standing.difference) is None:
        return say("now chosen")
    words = {
        "value": "+" * (gap.value > 0) + format_number(gap.value, 3),
        "score": gap.score,
        "margin": format_number(gap.margin, 2),
    }
    if gap.same_rows:
        return say("{score} {value} ± {margin}", **words)
    return say("{score} {value} ± {margin} on {rows} shared rows", rows=gap.rows, **words)


def descriptions(runs: Sequence[Run]) -> list[str]:
    """Name each run by what sets its model apart from the others."""
    traits = [_traits(run) for run in runs]
    features = [run.dataset.selection.inputs for run in runs]
    common_traits, common = (set.intersection(*map(set, each)) for each in (traits, features))
    found = []
    for own, names in zip(traits, features, strict=True):
        parts = [str(say_count("{count} feature", "{count} features", len(names)))]
        extra = tuple(name for name in names if name not in common)
        if len(names) <= _NAMED_FEATURES and sum(map(len, names)) <= _NAMED_LETTERS:
            parts, extra = [*map(shown_name, names)], ()
        parts += [trait for trait in own if trait not in common_traits]
        if 0 < len(extra) <= _NAMED_FEATURES:
            parts.append(str(say("with {names}", names=extra)))
        found.append(", ".join(parts))
    return found


def _traits(run: Run) -> list[str]:
    selection = run.dataset.selection
    traits: list[object] = [say("for {target}", target=run.dataset.response)]
    traits += [run.dataset.design.loss.title, run.describe_penalty()]
    if selection.degree > 1:
        traits.append(say("degree {degree}", degree=selection.degree))
    alone = replace(selection, interact=())  # a product is told once, and not by each column
    for name in selection.columns if selection.shaped else ():
        shape = shaping_of(alone, name)
        if shape and str(shape) != selection.target_name:
            traits.append(shape if name in str(shape) else f"{name}: {shape}")
    traits += [" × ".join(pair) for pair in selection.interact]
    if selection.cross:
        traits.append(say("cross terms"))
    if not selection.intercept:
        traits.append(say("no intercept"))
    if selection.fill:
        traits.append(say("gaps filled"))
    if count := len(selection.exclude_lines):
        traits.append(say_count("{count} row excluded", "{count} rows excluded", count))
    if selection.holdout:
        share = format_number(100 * selection.holdout, 3) + "%"
        traits.append(say("hold-out {share}", share=share))
    return [str(trait) for trait in traits if trait]
