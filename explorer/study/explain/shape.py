"""A column's shaping in words: a badge to stand beside its name, and the same spelled out."""

from explorer.messages import Message, listed, say, shortened
from explorer.model.losses import POISSON
from explorer.study.data.filters import worded
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import partners
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.kinds import raised
from explorer.study.data.terms.transforms import TRANSFORMS

_TRANSFORM_BADGES = {"log": "log", "sqrt": "√x", "inverse": "1/x"}


def badge(selection: Selection, name: str, letters: int = 40) -> str:
    """A column's badge. If too long for so many letters, it gives one word and counts the rest."""
    words = [str(brief) for brief, _full in _shaping(selection, name)]
    if len(whole := " ".join(words)) <= letters:
        return whole
    return shortened(words[0], letters) + f" +{len(words) - 1}" * (len(words) > 1)


def shaping_of(selection: Selection, name: str) -> Message | None:
    parts = [full for _brief, full in _shaping(selection, name)]
    return listed(*parts) if parts else None


def _shaping(selection: Selection, name: str) -> list[tuple[object, object]]:
    found: list[tuple[object, object]] = []
    if transform := dict(selection.transform).get(name):
        found.append((_TRANSFORM_BADGES.get(transform, transform), TRANSFORMS[transform].of(name)))
    if highest := dict(selection.power).get(name):
        power = raised("x", highest)
        found.append((power, say("powers up to {power}", power=power)))
    if name in selection.categories:
        found.append((say("cat."), say("treated as categories")))
    for title in (DATE_PARTS[part].title for column, part in selection.calendar if column == name):
        found.append((str(title).lower().split()[-1], title))
    for level in (level for column, level in selection.baseline if column == name):
        found.append((say("base"), say("baseline {level}", level=level)))
    if least := dict(selection.pool).get(name):
        found.append((say("pooled"), say("pooled below {least} rows", least=least)))
    if others := partners(selection, name):
        brief = f"× {others[0]}" + "…" * (len(others) > 1)  # a bare × would pass for “remove”
        found.append((brief, say("interaction with {names}", names=others)))
    if name == selection.weights:
        found.append((say("weights"), say("weights")))
    if name == selection.target and selection.loss == POISSON.name:
        found.append(("Poisson", POISSON.title))
    if name == selection.exposure:
        found.append((say("exposure"), say("exposure")))
    if name == selection.group:
        found.append((say("groups"), say("groups kept together")))
    if tests := tuple(worded(test) for test in selection.where if test[0] == name):
        found.append((say("filter"), listed(*tests)))
    return found
