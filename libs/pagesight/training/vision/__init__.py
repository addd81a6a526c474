"""What the saliency and gaze trainers share: image encoders, the network over them, and augmentation."""
