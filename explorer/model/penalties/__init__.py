"""The penalties. To add one, write its module and list it here."""

from explorer.model.penalties.base import Penalty
from explorer.model.penalties.lasso import Lasso
from explorer.model.penalties.ridge import Ridge

NO_PENALTY = "none"
PENALTIES: dict[str, type[Penalty]] = {"ridge": Ridge, "lasso": Lasso}
