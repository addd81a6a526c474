"""Saliency maps and gaze paths against recorded gaze, beside a page-blind and a human baseline."""
