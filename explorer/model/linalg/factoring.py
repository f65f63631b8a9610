"""Matrix factorizations. LAPACK cannot be interrupted, so a large one runs in a child process.

That is only within `cancellable`. Anywhere else, these are the plain calls.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.child import Child, Gone, Link

LARGE = 5e8  # rows × columns × the fewer of them; an SVD of this size takes a third of a second
_PIECE_CELLS = 250_000  # packing more at once would hold the interpreter's lock for too long
_WAIT_SECONDS = 0.02
_Arrays = tuple[Any, ...]
_here = threading.local()


def svd(X: Floats) -> tuple[Floats, Floats, Floats]:
    U, s, Vt = _factor("svd", X)
    return U, s, Vt


def singular_values(X: Floats) -> Floats:
    values: Floats = _factor("singular_values", X)[0]
    return values


def eigh(symmetric: Floats) -> tuple[Floats, Floats]:
    values, vectors = _factor("eigh", symmetric)
    return values, vectors


def triangular_factor(X: Floats) -> Floats:
    R: Floats = _factor("triangular_factor", X)[0]
    return R


def orthonormal(X: Floats) -> Floats:
    """Columns of length 1, at right angles, that span the same space."""
    Q: Floats = _factor("orthonormal", X)[0]
    return Q


def pivots(X: Floats) -> Ints:
    """The columns in order, each the one that adds most to those before it."""
    order: Ints = _factor("pivots", X)[0]
    return order


def back_substitute(T: Floats, B: Floats) -> Floats:
    """T⁻¹B, for an upper triangular T."""
    solved: Floats = _factor("back_substitute", T, B)[0]
    return solved


def _scipy() -> Any:
    import scipy.linalg

    return scipy.linalg


_ROUTINES: dict[str, Callable[..., _Arrays]] = {
    "svd": lambda X: np.linalg.svd(X, full_matrices=False),
    "singular_values": lambda X: (np.linalg.svdvals(X),),
    "eigh": np.linalg.eigh,
    "triangular_factor": lambda X: (np.linalg.qr(X, mode="r"),),
    "orthonormal": lambda X: (np.linalg.qr(X)[0],),
    "pivots": lambda X: (_scipy().qr(X, mode="r", pivoting=True)[1],),
    "back_substitute": lambda T, B: (_scipy().solve_triangular(T, B),),
}


@contextmanager
def cancellable(check: Callable[[], None]) -> Iterator[None]:
    """On this thread, a large one calls `check` often, which cancels it by raising."""
    with ExitStack() as children:
        _here.worker = _Worker(check, children)
        try:
            yield
        finally:
            del _here.worker


def pause(_share: float) -> None:
    """The progress of work that has none to report, but may take too long not to be cancelled."""
    if worker := getattr(_here, "worker", None):
        worker.check()


class _Worker:
    def __init__(self, check: Callable[[], None], children: ExitStack) -> None:
        self.check, self._children = check, children
        self._child: Child | None = None

    def factor(self, routine: str, matrices: _Arrays) -> _Arrays:
        self.check()
        self._child = self._child or self._children.enter_context(Child(__name__))
        self._child.send(routine)
        _send(self._child, matrices)
        return _receive(self._next)

    def _next(self) -> Any:
        assert self._child
        while True:
            self.check()
            if (message := self._child.receive(_WAIT_SECONDS)) is not None:
                return message


def _factor(routine: str, *matrices: Floats) -> _Arrays:
    worker: _Worker | None = getattr(_here, "worker", None)
    if worker and matrices[0].size * min(matrices[0].shape) >= LARGE:
        try:
            return worker.factor(routine, matrices)
        except Gone:  # if the routine failed there, it now says why here
            pass
    return _ROUTINES[routine](*matrices)


def serve(link: Link) -> None:
    with suppress(Gone, ValueError, MemoryError):  # the parent then tries for itself
        while True:
            routine = _ROUTINES[link.receive()]
            _send(link, routine(*_receive(link.receive)))


def _send(link: Link, arrays: _Arrays) -> None:
    link.send([(array.shape, array.dtype.str) for array in arrays])
    for array in arrays:
        rows = max(1, _PIECE_CELLS * len(array) // max(1, array.size))
        for first in range(0, len(array), rows):
            link.send(array[first : first + rows])


def _receive(following: Callable[[], Any]) -> _Arrays:
    arrays = tuple(np.empty(shape, dtype) for shape, dtype in following())
    for array in arrays:
        first = 0
        while first < len(array):
            piece = following()
            array[first : first + len(piece)] = piece
            first += len(piece)
    return arrays
