"""Views of words and figures. Each reads the session; none knows another."""
