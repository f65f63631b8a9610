"""Data, Descent and Model: how each lays out its plots and panels."""
