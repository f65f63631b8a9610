"""R of the QR decomposition, of rows that come a block at a time."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.factoring import triangular_factor

WIDE = 256
_MOST_STRETCH = 30  # of a whitened column's squared length; the digits lost grow with it
_MOST_GROWTH = 100  # of a rounding error, on its way through R⁻¹ and back
_NARROW = 16  # below it, BLAS takes a whole product in half the time of a symmetric one


class Triangle:
    """Reflections take the first block, and any that is unlike those before it.

    The rest go a faster way. The R so far whitens a block B to Z = BR⁻¹, whose
    columns are nearly orthogonal, so that ZᵀZ loses none of the digits that BᵀB would. The R of
    them all is then chol(I + ΣZᵀZ) R.
    """

    def __init__(self, width: int) -> None:
        self._R: Floats = np.empty((0, width))
        self._gram: Floats | None = None  # I + ΣZᵀZ, above the diagonal
        self._whiten: Callable[[Floats], Floats] | None = None

    def add(self, block: Callable[[int], Floats]) -> int:
        """`block` lays the rows out below so many free ones, to be overwritten. Gives how many."""
        if self._whiten:
            gram = _gram(Z := self._whiten(block(0)))
            if gram.diagonal().max() <= _MOST_STRETCH:
                gram += np.eye(len(gram)) if self._gram is None else self._gram
                self._gram = gram
                return len(Z)
        R = self.R()
        stack = block(len(R))
        stack[: len(R)] = R
        self._R = np.asfortranarray(triangle_of(stack))
        width = stack.shape[1]
        whitens = 2 * width <= len(stack) and width < WIDE and self._R.diagonal().all()
        self._whiten = _whitening(self._R) if whitens else None
        return len(stack) - len(R)

    def R(self) -> Floats:
        if self._gram is not None:
            self._R, self._gram = lapack().dpotrf(self._gram)[0] @ self._R, None
        return np.ascontiguousarray(self._R)


def _whitening(R: Floats) -> Callable[[Floats], Floats]:
    """B → BR⁻¹, in place. A product is three times as fast as a solve, but not as stable."""
    sizes = np.abs(R).max(axis=0)
    with np.errstate(all="ignore"):
        inverse = lapack().dtrtri(R / sizes)[0] / sizes[:, None]  # so that nothing underflows
        growth = (sizes @ np.abs(inverse) @ np.abs(R) / sizes).max()
    routine, factor = (_blas().dtrmm, inverse) if growth <= _MOST_GROWTH else (_blas().dtrsm, R)
    return partial(routine, 1.0, factor, side=1, overwrite_b=True)


def _gram(Z: Floats) -> Floats:
    """ZᵀZ, at least above the diagonal."""
    if Z.shape[1] < _NARROW:
        return np.asarray(_blas().dgemm(1.0, Z, Z, trans_a=1))
    return np.asarray(_blas().dsyrk(1.0, Z, trans=1))


def triangle_of(stack: Floats) -> Floats:
    """R of `stack`, which is overwritten."""
    width = stack.shape[1]
    if width >= WIDE:  # a block takes long here, and numpy lets other threads run meanwhile
        return triangular_factor(stack)
    factored, _, _ = lapack().dgeqrt(
        min(*stack.shape, 4 if width < 32 else 16), stack, overwrite_a=True
    )
    return np.triu(np.asarray(factored)[:width])


@cache
def lapack() -> Any:
    from scipy.linalg import lapack

    return lapack


@cache
def _blas() -> Any:
    from scipy.linalg import blas

    return blas
