"""Gaze paths: the light conditional Wasserstein GAN, and the PathGAN variants of Corradini et al. 2022."""
