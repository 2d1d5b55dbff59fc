"""The HTTP layer: routes, settings, errors and pages."""
