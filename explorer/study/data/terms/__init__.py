"""A feature becomes one or more terms, and each term gets a θ."""
