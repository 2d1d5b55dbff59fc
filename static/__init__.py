"""Styles, scripts and fonts; a package so that they are found from a wheel too."""
