"""Reference search (section 5.1 of Kikuchi et al.): pages like a given one, by the code of an autoencoder."""

from pagesight.layout.references.library import Library

__all__ = ["Library"]
