"""Train the prior that tells `tidy` which near-alignments are meant."""
