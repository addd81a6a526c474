"""The table of facts that both tree models read: one row an element, NaN where the caller is silent.

Row 0 is the canvas. A tree is an integer array `parents` over the same rows, with `parents[0] == 0`.
"""

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float32]
Parents = NDArray[np.intp]

ROOT = 0

LABEL = 0  # one of the label codes below
RED, GREEN, BLUE = 1, 2, 3  # 0 to 1
ASPECT = 4  # width over height
IMPORTANCE = 5  # 0 to 4
LINES = 6
FONT = 7  # px
CHARACTERS = 8
WIDTH, HEIGHT = 9, 10  # px
X, Y = 11, 12  # px
RANK = 13  # place in the reading order, from 0; equal orders share a rank
PARENT = 14  # row of the given parent
COLUMNS = 15

COLOR = slice(RED, BLUE + 1)
SIZE = slice(WIDTH, HEIGHT + 1)
PLACE = slice(X, Y + 1)

# The codes of `design.LABELS`, then one for the canvas.
TEXT, BUTTON, INPUT, GRAPHIC, IMAGE, CONTAINER, CANVAS = range(7)
PADDING = -1  # the label of rows that only fill a training batch

# What the network says about each pair (row i, column j), in the order of its output.
IS_PARENT = 0  # j is i's parent; a softmax over j
IS_LAST = 1  # j is the last descendant of i, or i itself for a leaf; a softmax over j
IS_NEXT = 2  # j is the sibling after i, or the canvas for the last sibling; a softmax over j
IS_LATER = 3  # j is read after i
IS_ANCESTOR = 4  # j is an ancestor of i
IS_SIBLING = 5
RELATIONS = 6
