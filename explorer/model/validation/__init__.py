"""How the exact answer does on rows that it has not seen, from one R for each fold."""
