"""Table + selection → the rows and terms that a model is trained on."""
