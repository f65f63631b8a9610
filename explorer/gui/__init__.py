"""The window. It draws what the session holds, and forwards what the user does."""
