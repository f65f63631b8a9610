"""A trained model or a study → files, and back."""
