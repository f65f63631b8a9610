"""A trained model, which needs no rows, and its predictions."""
