"""“Improve this model”: a search for a few better ones, by validated error."""
