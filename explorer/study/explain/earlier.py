"""The coefficients from before the file was reloaded or swapped, beside those of now."""

from collections import Counter
from dataclasses import dataclass
from operator import attrgetter

from explorer.messages import _, format_number
from explorer.messages.numbers import UNDEFINED
from explorer.study.data.terms import Level, Notation, Season, Term, written
from explorer.study.explain.coefficients import TextTable, shown_optimum, term_names
from explorer.study.run import Run
from explorer.tables.table import fold

# Next month's file may write a column's name in other capitals.
_KEYS = Notation(attrgetter("text"), lambda read: fold(read.column), str)


@dataclass(frozen=True)
class Earlier:
    """The exact answer on the table that was replaced. Studies store these fields by name."""

    file: str
    rows: int
    target: str  # as it was fitted
    terms: tuple[tuple[str, str, float], ...]  # a key, a name and a coefficient; intercept first

    @staticmethod
    def of(run: Run) -> "Earlier":
        dataset = run.dataset
        terms = zip(_keys(run), term_names(run), shown_optimum(run).tolist(), strict=True)
        name, target = dataset.table.source.name, dataset.response
        return Earlier(name, dataset.train.count, target, tuple(terms))


def side_by_side(earlier: Earlier, run: Run) -> TextTable:
    """A term that only one of the two has, such as a new category, is listed too."""
    now = Earlier.of(run)
    alike = fold(now.target) == fold(earlier.target)
    before = {key: value for key, _name, value in earlier.terms if alike}
    after = {key: value for key, _name, value in now.terms}
    names = {key: name for key, name, _value in now.terms}
    names |= {key: name for key, name, _value in earlier.terms if key not in names}
    # One name stands twice where its baseline has changed, as when the new file lacks the old one.
    twice = {name for name, count in Counter(names.values()).items() if count > 1}
    for key, name in names.items():
        if name in twice:
            baseline = _("new baseline") if key in after else _("old baseline")
            names[key] = f"{name} ({baseline})"
    rows = ((name, *_figures(before.get(key), after.get(key))) for key, name in names.items())
    return TextTable((_("term"), _("old"), _("new"), _("change"), _("change (%)")), tuple(rows))


def _keys(run: Run) -> list[str]:
    return ["", *map(_key, run.dataset.terms)]


def _key(term: Term) -> str:
    """Alike in every language, and only where the coefficients mean the same."""
    baselines = [t.baseline for t in (term, *term.parts) if isinstance(t, Level | Season)]
    return f"{written(term.expression, _KEYS)} {baselines}"


def _figures(before: float | None, after: float | None) -> tuple[str, ...]:
    both = format_number(before), format_number(after)
    if before is None or after is None:
        return *both, UNDEFINED, UNDEFINED
    change = 0.0 if abs(after - before) <= 1e-10 * abs(before) else after - before
    sign = "+" * (change > 0)
    share = f"{sign}{format_number(100 * change / abs(before), 3)}%" if before else UNDEFINED
    return *both, sign + format_number(change, 3), share
