"""Designs from other tools' files."""
