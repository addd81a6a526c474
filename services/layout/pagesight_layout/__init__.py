"""The layout service."""
