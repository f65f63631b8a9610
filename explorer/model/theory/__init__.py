"""What can be known of a descent beforehand. It serves advice and automatic settings only."""
