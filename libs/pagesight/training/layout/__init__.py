"""Training the layout prior of the default method."""
