"""Icons and translations, installed as `explorer.assets`."""
