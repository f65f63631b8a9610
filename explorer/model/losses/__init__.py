"""The losses. To add one, write its module and list it here."""

from explorer.model.losses.base import Loss
from explorer.model.losses.squared import SQUARED

LOSSES: dict[str, Loss] = {loss.name: loss for loss in (SQUARED,)}
