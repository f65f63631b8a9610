"""The exact optimum under a penalty, at every λ, from the compressed rows."""
