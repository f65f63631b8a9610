"""The course whose conventions the window follows. Our texts are written in those of CS229."""

import re
from dataclasses import dataclass
from functools import lru_cache

Rewrites = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Course:
    start: str  # of θ, for each new table
    sign: int = 1  # of y in e
    words: Rewrites = ()
    formulas: Rewrites = ()  # for where e is worked with, ahead of `words`


_NO_NAME = r"(?<![\w{-])"  # not within a placeholder or a flag
_ONE_OF = "".join(f"(?<!{word} )" for word in ("ach", "very", "one", " a", "ada", "odo", "um", "←"))
CS229, COURSERA = "", "coursera"
COURSES = {
    CS229: Course("random"),
    COURSERA: Course(
        "zeros",
        -1,
        (
            (f"{_NO_NAME}epoch", "iteration"),
            (f"{_NO_NAME}Epoch", "Iteration"),
            ("épocas", "iterações"),
            ("Épocas", "Iterações"),
            ("época", "iteração"),
            ("Época", "Iteração"),
            ("θ₀", "b"),
            (rf"(?<![^ ]){_ONE_OF}θ(?=[ .,;:…?])(?! [=←−+])", "(w, b)"),
            ("θ", "w"),
        ),
        (
            ("e = y − h", "e = h − y"),
            ("Xθ( = θ₀)", r"z\1"),
            ("Xθ", "w·x + b"),
            (r"θ ← θ \+ \(α / m\) Xᵀe", "wⱼ ← wⱼ − (α / m) Σ e xⱼ,   b ← b − (α / m) Σ e"),
            (r"\+ (\(α / .\) Xᵀe)", r"− \1"),
            (r"^(\(α / .\) Xᵀe)", r"−\1"),
            ("−(Xᵀe|.∇)", r"\1"),
            ("θ(?![₀-₉ⱼ])", "w"),
        ),
    ),
}

_current = COURSES[CS229]


def course() -> Course:
    return _current


def set_course(name: str) -> None:
    global _current
    _current = COURSES.get(name, COURSES[CS229])


def in_course_words(text: str) -> str:
    """Reword our own text, and never the user's: a column may be called “epoch”."""
    return _rewritten(text, _current.words) if _current.words else text


def in_course_formula(formula: str) -> str:
    return _rewritten(formula, _current.formulas + _current.words)


@lru_cache(maxsize=4096)
def _rewritten(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text
