"""The layout prior's model card."""


def card(pages: int, parameters: int, epochs: int, seed: int) -> str:
    return f"""# Layout prior

Guides the default method of `/v1/layouts`. Given a design's elements, it predicts which siblings form rows and columns,
and the sizes that were left out. Given rows and columns as well, it says how sound they look, and predicts their gaps,
padding, places and shared lines.

- Architecture: a transformer with a state for each pair of nodes, {parameters / 1e6:.1f} million parameters.
- Training: `pagesight train layout` on {pages:,} screens, {epochs} epochs, seed {seed}.
- It reads labels, nesting, order, sizes or ratios, font sizes, text lengths and colours; never wording or pixels.
- It repeats the habits of its training pages, and reads left to right. Longer pages are shown to it in sections.

The bundled model's data, credits and scores are in docs/layouts.md.
"""
