"""The losses. To add one, write its module and list it here."""

from explorer.model.losses.base import Loss
from explorer.model.losses.logistic import LOGISTIC
from explorer.model.losses.poisson import POISSON
from explorer.model.losses.squared import SQUARED

__all__ = ["LOGISTIC", "LOSSES", "POISSON", "SQUARED", "Loss"]

LOSSES: dict[str, Loss] = {loss.name: loss for loss in (SQUARED, LOGISTIC, POISSON)}
