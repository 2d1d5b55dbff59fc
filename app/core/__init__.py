"""The mathematics, in numpy alone. Nothing here knows of HTTP, files or languages."""
