"""Which rows each gradient sees: all, a batch or one. Any optimizer goes with any of these."""

from explorer.messages import say
from explorer.model.methods import batch, minibatch, stochastic
from explorer.model.methods.base import Method

METHODS = {
    "batch": Method(say("batch"), batch.epochs, frozenset({"momentum"})),
    "minibatch": Method(
        say("mini-batch"),
        minibatch.epochs,
        frozenset({"batch_size", "momentum", "shuffle", "decay"}),
    ),
    "sgd": Method(
        say("stochastic"), stochastic.epochs, frozenset({"shuffle", "decay"}), rows_per_update=1
    ),
}
