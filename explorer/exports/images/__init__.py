"""Charts as pictures and animations, drawn without Qt."""
