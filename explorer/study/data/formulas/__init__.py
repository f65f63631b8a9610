"""New columns: a formula's text → an expression tree → values. No text is ever run as Python."""
