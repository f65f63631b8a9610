"""R of the QR decomposition, of rows that come a block at a time."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from explorer.arrays import Floats

WIDE = 256
_MOST_STRETCH = 30  # of a whitened column's squared length; the digits lost grow with it


class Triangle:
    """Reflections take the first block, and any that is unlike those before it.

    The rest go a way that is twice as fast. The R so far whitens a block B to Z = BR⁻¹, whose
    columns are nearly orthogonal, so that ZᵀZ loses none of the digits that BᵀB would. The R of
    them all is then chol(I + ΣZᵀZ) R.
    """

    def __init__(self, width: int) -> None:
        self._R: Floats = np.empty((0, width))
        self._gram: Floats | None = None  # I + ΣZᵀZ, above the diagonal
        self._whitens = False

    def add(self, block: Callable[[int], Floats]) -> int:
        """`block` lays the rows out below so many free ones, to be overwritten. Gives how many."""
        if self._whitens:
            Z = _blas().dtrsm(1.0, self._R, block(0), side=1, overwrite_b=True)
            gram = _blas().dsyrk(1.0, Z, trans=1)
            if gram.diagonal().max() <= _MOST_STRETCH:
                gram += np.eye(len(gram)) if self._gram is None else self._gram
                self._gram = gram
                return len(Z)
        R = self.R()
        stack = block(len(R))
        stack[: len(R)] = R
        self._R = np.asfortranarray(triangle_of(stack))
        width = stack.shape[1]
        self._whitens = 2 * width <= len(stack) and width < WIDE and self._R.diagonal().all().item()
        return len(stack) - len(R)

    def R(self) -> Floats:
        if self._gram is not None:
            self._R, self._gram = lapack().dpotrf(self._gram)[0] @ self._R, None
        return np.ascontiguousarray(self._R)


def triangle_of(stack: Floats) -> Floats:
    """R of `stack`, which is overwritten."""
    width = stack.shape[1]
    if width >= WIDE:  # a block takes long here, and numpy lets other threads run meanwhile
        return np.asarray(np.linalg.qr(stack, mode="r"))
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
