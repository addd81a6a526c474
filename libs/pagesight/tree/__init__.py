"""Estimate which element sits inside which, and the order in which they are read."""
