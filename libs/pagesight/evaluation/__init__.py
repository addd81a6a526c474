"""Experiments that repeat the papers' tables on measured data."""
