"""The library for a notebook: it checks its arguments, calls `core`, and warns in Python."""
