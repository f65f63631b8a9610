"""The files that the app reads back or fills with data: models, studies and CSV."""
