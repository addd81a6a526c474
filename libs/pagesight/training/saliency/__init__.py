"""SalGAN: one trainer for the light generator and for the recipes of Corradini et al. 2022."""
