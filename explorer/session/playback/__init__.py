"""Training, pausing, stepping and replaying runs."""
