"""Long names made short, and still told apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from os.path import commonprefix

from explorer.messages.message import shown_name

Fits = Callable[[str], bool]

_GAP = "…"
_WORD_LETTERS = 8  # kept from where a name parts from the one most like it
_MOST_LETTERS = 400  # no label has room for more


def shortened(name: str, most: int = 44) -> str:
    """A name on one line, cut in the middle, since long names tend to differ at their ends."""
    name = _one_line(name)
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}{_GAP}{name[-tail:]}"


def at_most(letters: int) -> Fits:
    return lambda text: len(text) <= letters


def distinct_names(names: Sequence[str], fits: Fits) -> list[str]:
    """Each name on one line and short enough to fit, keeping the parts where it differs.

    Different names never look alike: where there is no room for their differences, they are
    numbered, and where there is no room even for that, they do not fit.
    """
    lines = {name: _one_line(name) for name in names}
    if len({*lines.values()}) == len(lines) and all(map(fits, lines.values())):
        return [lines[name] for name in names]
    forks = _forks({*lines.values()})
    labels = {name: _cut(line, forks[line], fits) for name, line in lines.items()}
    uses = Counter(labels.values())
    taken, numbers = {*uses}, count(1)
    for name, label in labels.items():
        if uses[label] > 1 and label != name:
            line = lines[name]
            numbered = (_cut(line, forks[line], fits, f" #{number}") for number in numbers)
            labels[name] = next(text for text in numbered if text not in taken)
            taken.add(labels[name])
    return [labels[name] for name in names]


def _one_line(name: str) -> str:
    return " ".join(shown_name(name).split())


def _forks(names: Iterable[str]) -> dict[str, list[int]]:
    """The places, in order, where each name parts from the others that began alike."""
    forks: dict[str, list[int]] = {name: [] for name in names}
    groups = [[*forks]]
    while groups:
        group = groups.pop()
        if len(group) > 1:
            at = len(commonprefix(group))  # noqa: RUF071  (letters, not paths)
            branches = defaultdict(list)
            for name in group:
                forks[name].append(min(at, len(name) - 1))
                branches[name[at : at + 1]].append(name)
            groups += branches.values()
    return forks


def _cut(name: str, forks: list[int], fits: Fits, ending: str = "") -> str:
    """A name cut to as many of its most telling letters as fit."""
    if not name or fits(name + ending):
        return name + ending
    order = _most_telling_first(name, forks)
    enough, too_many = 1, len(order) + 1
    while too_many - enough > 1:
        middle = (enough + too_many) // 2
        if fits(_keeping(name, order[:middle]) + ending):
            enough = middle
        else:
            too_many = middle
    return _keeping(name, order[:enough]) + ending


def _most_telling_first(name: str, forks: list[int]) -> list[int]:
    """The places of a name's letters, by worth: forks, the words at them, then the rest."""
    last_first = forks[::-1][:_MOST_LETTERS]
    words = (_word_at(name, at) for at in last_first)
    return [*dict.fromkeys(chain(last_first, *words, range(min(len(name), _MOST_LETTERS))))]


def _word_at(name: str, at: int) -> Iterable[int]:
    """The places of the word at `at`: back to its start, if near, then on to its end."""
    start, end = at, at + 1
    while start > 0 and at - start < _WORD_LETTERS // 2 and name[start - 1].isalnum():
        start -= 1
    while end < len(name) and end - start < _WORD_LETTERS and name[end].isalnum():
        end += 1
    return chain(range(at, start - 1, -1), range(at, end))


def _keeping(name: str, places: list[int]) -> str:
    pieces, done = [], 0
    for at in [*sorted(places), len(name)]:
        # A single letter takes no more room than the mark of its absence.
        pieces += [name[done:at] if at - done < 2 else _GAP, name[at : at + 1]]
        done = at + 1
    return "".join(pieces).replace(f" {_GAP}", _GAP).replace(f"{_GAP} ", _GAP)
