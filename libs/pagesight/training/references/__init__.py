"""Training the reference search: the autoencoder over masks, and the library that it searches."""
