"""Which model is best on new rows? Every answer here is from the training rows alone."""
