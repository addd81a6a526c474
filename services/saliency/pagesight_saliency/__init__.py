"""The saliency service."""
