"""The update rules. To add one, write its module and list it here."""

from explorer.model.optimizers.adagrad import AdaGrad
from explorer.model.optimizers.adam import Adam
from explorer.model.optimizers.base import Optimizer
from explorer.model.optimizers.nesterov import Nesterov
from explorer.model.optimizers.newton import Newton
from explorer.model.optimizers.plain import Plain
from explorer.model.optimizers.rmsprop import RMSProp

PLAIN, NESTEROV, NEWTON = "plain", "nesterov", "newton"
OPTIMIZERS: dict[str, type[Optimizer]] = {
    PLAIN: Plain,
    NESTEROV: Nesterov,
    "adagrad": AdaGrad,
    "rmsprop": RMSProp,
    "adam": Adam,
    NEWTON: Newton,
}
