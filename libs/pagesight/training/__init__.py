"""Trainers. Each turns a data folder into a model folder; all need the `train` extra."""
