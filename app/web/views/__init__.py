"""What only the pages need, under /view: outside the OpenAPI schema and free to change."""
