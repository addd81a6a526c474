"""Train the tree models: the default network and the paper's forests."""
