"""Table + settings → dataset → run → trained model, with advice and verdicts in words."""
