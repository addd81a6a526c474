"""The tree service."""
