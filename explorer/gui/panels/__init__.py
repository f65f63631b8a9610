"""The panels. Each reads the state and asks it for changes; none knows another."""
