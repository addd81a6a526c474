"""A design as one responsive web page."""
