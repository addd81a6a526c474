"""The gaze service."""
