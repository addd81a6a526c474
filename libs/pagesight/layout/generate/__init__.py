"""The default layout method: a search over nested rows and columns.

A learned prior says which siblings sit side by side (`prior`), a chart parser turns that into structures (`parse`),
each is made to fit its width (`fit`), the prior then predicts its gaps and alignments, a linear program places it
(`ties`, `place`), and the results are ranked (`search`).
"""
