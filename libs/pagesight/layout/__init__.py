"""Arranging a design's elements on its canvas."""
