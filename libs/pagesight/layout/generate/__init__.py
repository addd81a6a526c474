"""The default layout method: a search over nested rows and columns.

A learned prior says which siblings form rows and columns (`prior`, `odds`), a chart parser turns that into structures
(`parse`), each is made to fit its width (`fit`), the prior then judges it and predicts its gaps and alignments, a
linear program places it (`ties`, `spacing`, `grid`, `place`), and the results are ranked (`search`).
"""
