"""Scripts that make files for the docs."""
