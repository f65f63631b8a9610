"""Model selection: which model is best on new rows, judged from the training rows alone."""
