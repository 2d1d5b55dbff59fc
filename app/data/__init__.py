"""Tables in: read from a file, generated, built in, or remembered from an upload."""
