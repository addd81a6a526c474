"""Maps and paths turned into answers about elements and pages. Nothing here runs a model."""
