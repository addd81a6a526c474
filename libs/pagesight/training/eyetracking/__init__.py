"""Recorded eye tracking: the CSV format that the saliency and gaze models learn from and are scored on."""

from pagesight.training.eyetracking.page import Page, Recordings
from pagesight.training.eyetracking.reader import read_recordings

__all__ = ["Page", "Recordings", "read_recordings"]
