"""What Python callers get of a run that diverged."""

from explorer.messages import say


class DivergenceError(ValueError):
    """α was past the stable limit, which `alpha_limit` holds.

    An adaptive optimizer has no limit (None), and diverges only where its steps make J overflow.
    """

    def __init__(self, alpha: float, alpha_limit: float | None) -> None:
        super().__init__(alpha, alpha_limit)
        self.alpha = alpha
        self.alpha_limit = alpha_limit

    def __str__(self) -> str:
        if self.alpha_limit is None:
            return str(
                say(
                    "The descent diverged: steps of α = {alpha} made J too large to compute. "
                    "Use a smaller α, or “auto”.",
                    alpha=self.alpha,
                )
            )
        return str(
            say(
                "The descent diverged: α = {alpha} is past the stable limit of {limit}. "
                "Use a smaller α, or “auto”.",
                alpha=self.alpha,
                limit=self.alpha_limit,
            )
        )
