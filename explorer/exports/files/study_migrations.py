"""Studies of earlier releases: their keys brought up to date, and their table found again.

Versions 1 and 2 hold a file's bytes but no typed table, and the reader has changed since. A run's
saved J tells whether a reading gives the rows that it was trained on.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice, takewhile

import numpy as np

from explorer.exports.files.study_runs import Draws, Restoration, StoredRun, bits_of
from explorer.exports.files.study_versions import Arrays, SavedDraw
from explorer.exports.files.versioned import Json
from explorer.messages import Message, UserError, listed, say
from explorer.model.record import Outcome
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.data.profile import every_note
from explorer.study.data.split import Draw
from explorer.study.data.usable import usable_rows
from explorer.study.run import Run
from explorer.tables.note import Note, Offer, noted, offer, offer_kind
from explorer.tables.options import NO_HEADER, ColumnSpec, Kind, ReadOptions, Way
from explorer.tables.source import Source
from explorer.tables.spec import ReadSpec
from explorer.tables.table import Table

# What versions 1 and 2 meant by a key that they lack. Each new setting or choice is added here,
# with the value that leaves an old study as it was, whatever its own default.
IMPLIED_SETTINGS: Json = {
    "scaling": "minmax",
    "alpha": "auto",
    "epochs": "auto",
    "penalty": "none",
    "lam": "auto",
    "folds": None,
    "optimizer": "plain",
    "method": "batch",
    "batch_size": None,
    "shuffle": True,
    "momentum": 0.0,
    "decay": 0.0,
    "start": "random",
    "seed": 0,
    "threshold": 0.5,
}
IMPLIED_SELECTION: Json = {
    "holdout": 0.0,
    "split": "random",
    "degree": 1,
    "seed": 0,
    **dict.fromkeys(("transform", "power", "interact", "calendar", "baseline"), ()),
    **dict.fromkeys(("categories", "pool", "where", "exclude_lines"), ()),
    "fill": False,
    "intercept": True,
    "weights": None,
    "group": None,
    "loss": "squared",
    "positive": None,
    "exposure": None,
    "cross": False,
}

KEPT_READING = say(
    "This study keeps the table as it was read when the study was saved. Opened afresh, the "
    "file would be read differently."
)
_CORRECTED = say(
    "The release that saved this study read its file differently, and no reading option says the "
    "same. The study now has the corrected values."
)
_LATER_WAYS = Way.UTC, Way.CODES_KEPT, Way.UNSWAPPED  # each takes back a later reader's guess
_MOST_READINGS = 40
# What shows the same as each page, and each enlarged card, of version 2's Model workspace.
_PAGES: dict[str, Json] = {
    "coefficients": {"page": "effects", "statistics": True},
    "earlier": {"page": "effects"},
    "compare": {"page": "models", "differences": True},
    "improve": {"page": "models"},
    "penalty": {"lambda_paths": True},
}
_CARDS: dict[str, Json] = {"statistics": {"enlarged": "theta"}, "improve": {"enlarged": "models"}}


def from_version_1(study: Json) -> Json:
    """Migrate version 1, which kept no spec, histories or hold-outs: they are made again."""
    runs = [run | {"history": None} for run in study["runs"]]
    return study | {"runs": runs, "draws": [], "view": {"shown": study["shown"]}}


def from_version_2(study: Json) -> Json:
    """Write out every default that versions 1 and 2 implied, so that no new one reaches them."""

    def spelled_out(part: Json) -> Json:
        settings = {k: IMPLIED_SETTINGS | part[k] for k in ("settings", "resolved") if k in part}
        return part | settings | {"selection": IMPLIED_SELECTION | part["selection"]}

    runs = [spelled_out(run) | {"draw": "earlier"} for run in study["runs"]]
    view = study["view"]
    view = view | _PAGES.get(str(view.get("page")), {}) | _CARDS.get(str(view.get("enlarged")), {})
    return spelled_out(study) | {"runs": runs, "view": view, "table": None}


def hold_outs(saved: Sequence[SavedDraw], arrays: Arrays) -> Draws:
    """Give each run the hold-out that it had.

    Versions 1 and 2 drew it over the usable rows alone, and took the last rows in the file's order.
    """
    draws = [(each.seed, bits_of(each, arrays)) for each in saved]

    def of(run: StoredRun, table: Table) -> list[Draw]:
        place, selection = run.saved.draw, run.selection
        if isinstance(place, int):
            return [Draw.of(table, selection, np.flatnonzero(b)) for _, b in draws[place:][:1]]
        if place is None or not selection.holdout:
            return []
        lines = table.lines[~usable_rows(table, selection, unwatched).left_out]
        held = np.arange(len(lines))[::-1] < max(1, round(len(lines) * selection.holdout))
        if selection.split == "random":
            np.random.default_rng(selection.seed).shuffle(held)
            size = selection.seed, len(held), held.sum()
            held = next((b for seed, b in draws if (seed, len(b), b.sum()) == size), held)
        return [Draw.of(table, selection, lines[held])]

    return of


def readings(
    source: Source, saved: ReadSpec | ReadOptions, used: set[str], progress: Progress
) -> Iterator[Table]:
    """Yield the readings that a study may have been trained on, the likeliest first.

    The first follows the saved spec or, without one, version 1's habits. The others take back some
    of today's guesses about the `used` columns, by the options that their notes offer.
    """
    from explorer.tables.reader import read, read_table

    if isinstance(saved, ReadOptions):
        today = read_table(source, saved, progress)
        if (earlier := _as_version_1(today)) != saved:
            with suppress(UserError):
                yield read_table(source, earlier, stage(progress, 1, 1))
        yield today
    else:
        try:
            today = read_table(source, saved.options, stage(progress, 0, 0.7))
        except UserError:
            yield read(source, saved, progress)
            return
        then = today if today.spec == saved else read(source, saved, stage(progress, 0.7, 1))
        afresh = noted(KEPT_READING, offer(say("Read it afresh"), sheet=saved.options.sheet))
        yield today if _agree(today, then) else replace(then, notes=(afresh, *then.notes))
    doubts = _doubts(today, used)
    choices = (each for count in range(len(doubts)) for each in combinations(doubts, count + 1))
    for chosen in islice(choices, _MOST_READINGS):
        options = today.options
        for each in chain(*chosen):
            options = each.applied(options)
        with suppress(UserError):
            yield read_table(source, options, stage(progress, 1, 1))


def _as_version_1(today: Table) -> ReadOptions:
    """Take back the guesses that version 1 never made. J cannot show one that only rescales."""
    options = today.options
    for column in today.columns:
        offers = [note.offer for note in column.notes if isinstance(note, Note) and note.offer]
        offers = [o for o in offers if any(w in _LATER_WAYS for _, w in o.reading.get("ways", ()))]
        if column.spec.numbered and Kind.DATE not in today.options.kinds.values():
            offers = [offer_kind(column.name, Kind.NUMBER)]
        for each in offers:
            options = each.applied(options)
    return options


def _agree(one: Table, other: Table) -> bool:
    if one.names != other.names or not np.array_equal(one.lines, other.lines):
        return False
    return one.suspects.keys() == other.suspects.keys() and all(
        (a.kind, a.levels) == (b.kind, b.levels) and np.array_equal(a.values, b.values, True)
        for a, b in zip(one.columns, other.columns, strict=True)
    )


def _doubts(today: Table, used: set[str]) -> list[list[Offer]]:
    """List the other ways to read a table. One correction may have reached several columns."""
    notes = [note for note in every_note(today) if isinstance(note, Note)]
    offers = [n.offer for n in notes if n.offer and n.offer.reading and n.column in {*used, None}]
    # A notation that today's reader knows may have been text to an earlier one.
    columns = [c for c in today.columns if c.name in used and c.kind is not Kind.TEXT]
    plain = [ColumnSpec(Kind.NUMBER, mark) for mark in (".", ",")]
    offers += [offer_kind(c.name, Kind.TEXT) for c in columns if c.spec not in plain]
    if not used <= {*today.names}:
        first = int(today.lines[0])
        lines = {NO_HEADER, 1, *today.spec.rows.header, *range(max(first - 3, 1), first + 1)}
        offers += [offer(listed(), header_row=line) for line in sorted(lines)]
    groups: dict[str, list[Offer]] = {}
    for each in offers:
        groups.setdefault(each.label.template, []).append(each)
    return [*(group for group in groups.values() if group[1:]), *([each] for each in offers)]


def recover(
    tables: Iterator[Table], stored: Sequence[StoredRun], draws: Draws, progress: Progress
) -> tuple[Restoration, list[Run], tuple[Message, ...]]:
    """Restore the runs on the first table that gives each its saved J, or else salvage them."""
    first = Restoration(next(tables), stored, draws)
    for trial in chain([first], (Restoration(table, stored, draws) for table in tables)):
        pairs = zip(stored, trial.runs(progress), strict=True)
        met = [run for _, run in takewhile(lambda pair: pair[0].is_met_by(pair[1]), pairs) if run]
        if len(met) == len(stored):
            return trial, met, ()
        progress = stage(progress, 1, 1)
    pairs = zip(stored, first.runs(progress), strict=True)
    told = (_CORRECTED, *(_fate(each, run) for each, run in pairs if not each.is_met_by(run)))
    table = replace(first.as_read, notes=(*told, *first.as_read.notes))
    corrected = Restoration(table, stored, draws)
    return corrected, [*filter(None, corrected.runs(progress, _salvaged))], told


def _salvaged(stored: StoredRun, dataset: Dataset, progress: Progress) -> Run:
    with suppress(ValueError):
        run = stored.restored(dataset, progress)
        if stored.is_met_by(run):
            return run
        if stored.record:
            if run.outcome is Outcome.CONVERGED:  # it did, but on other rows than these
                run.descent.outcome = Outcome.STOPPED
            return run
    return stored.retrained(dataset, progress)


def _fate(stored: StoredRun, run: Run | None) -> Message:
    """Say what `_salvaged` makes of a run that no longer has its saved J."""
    saved, record = stored.saved, stored.record
    title = saved.name or say("Run {number}", number=saved.number)
    if record and run:
        return say(
            "{run} keeps its saved θ, which no longer gives its saved J of {cost}. Train it again "
            "before you use it.",
            run=title,
            cost=saved.cost,
        )
    if record is None:
        return say(
            "{run} ended at a J of {cost}. It is trained again where its columns allow.",
            run=title,
            cost=saved.cost,
        )
    theta = record.checkpoints.rows[-1, 1 : 1 + len(stored.resolved.start)]
    return say(
        "{run} had other terms, and ended at θ = {theta}. It is trained again where its columns "
        "allow.",
        run=title,
        theta=", ".join(map(repr, theta.tolist())),
    )
