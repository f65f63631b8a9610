"""How one model differs from another, as a short list of things to do."""

from collections.abc import Iterator, Sequence

from explorer.messages import Message, format_number, say
from explorer.model.penalties import NO_PENALTY, PENALTIES
from explorer.study.data.selection import Selection
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.study.selection.improve.space import Formula, Use
from explorer.study.selection.judge import Trial

_MOST_NAMES = 15
Name = str | Message


def changes(old: Trial, new: Trial) -> tuple[Message, ...]:
    told = [*_of_shape(old.selection, new.selection)]
    if new.selection.fill and not old.selection.fill:
        told.append(say("Fill gaps"))
    if new.settings.penalty != NO_PENALTY:
        title, lam = PENALTIES[new.settings.penalty].title, format_number(new.lam, 3)
        told.append(say("Use {penalty}, with λ = {lam}", penalty=title, lam=lam))
    return (*told,)


def _of_shape(old: Selection, new: Selection) -> Iterator[Message]:
    before, after = Formula.of(old).by_column, Formula.of(new).by_column
    if new.target_name != old.target_name:
        yield say("Fit {new} in place of {old}", new=new.target_name, old=old.target_name)
    had, has = _parts(old), _parts(new)
    gone, kept = [name for name in before if name not in after], [n for n in before if n in after]
    left_out = [had[key] for key in had if key not in has and key[1] <= after.keys()]
    if kept and len(kept) < len(gone):
        yield say("Keep only {names}", names=_all(kept))
    else:
        left_out = [*gone, *left_out]
    if left_out:
        yield say("Leave out {names}", names=_all(left_out))
    if swapped := [name for name in kept if _named(after[name]) != _named(before[name])]:
        now, was = (_all([_named(uses[name]) for name in swapped]) for uses in (after, before))
        yield say("Use {new} in place of {old}", new=now, old=was)
    if added := [has[key] for key in has if key not in had]:
        yield say("Add {names}", names=_all(added))
    changed = [use for name, use in after.items() if _form(use) != _form(before.get(name))]
    if coded := [use.column for use in changed if use.coded]:
        yield say("Treat {names} as categories", names=_all(coded))
    for degree in sorted({use.degree for use in changed if not use.coded}):
        names = _all([_named(use) for use in changed if _form(use) == (False, degree)])
        if degree == 1:
            yield say("A straight line in {names}", names=names)
        else:
            yield say("A curve of degree {degree} in {name}", degree=degree, name=names)


def _parts(selection: Selection) -> dict[tuple[str, frozenset[str]], Name]:
    """A model's features, parts of dates and interactions, by their kind and their columns."""
    uses = Formula.of(selection).by_column
    parts: dict[tuple[str, frozenset[str]], Name] = {
        ("feature", frozenset([name])): _named(uses[name]) for name in selection.features
    }
    for name, part in selection.calendar:
        parts[part, frozenset([name])] = say(
            "{name} ({part})", name=name, part=DATE_PARTS[part].title
        )
    for pair in selection.interact:
        parts["product", frozenset(pair)] = " × ".join(_named(uses[name]) for name in pair)
    return parts


def _form(use: Use | None) -> tuple[bool, int]:
    return (False, 1) if use is None else (use.coded, 1 if use.coded else use.degree)


def _named(use: Use) -> str:
    return TRANSFORMS[use.transform].of(use.column) if use.transform else use.column


def _all(names: Sequence[Name]) -> Message:
    """A longer list of names than a message gives by itself: here they are the point."""
    shown = {f"n{place}": name for place, name in enumerate(names[:_MOST_NAMES])}
    words = Message(", ".join(f"{{{key}}}" for key in shown), shown)
    if more := len(names) - len(shown):
        return say("{names} and {more} more", names=words, more=more)
    return words
