"""Attention as pictures, reports and tables."""
