"""The linear program behind placing and repair: values that break a set of priced wishes least."""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array

from pagesight.arrays import Floats


def cheapest(wishes: coo_array, targets: Floats, under: Floats, over: Floats) -> tuple[Floats, float]:
    """The values (V,) with the lowest total price, and that price.

    Each column of `wishes` (V, W) weighs the values into one sum. A unit by which that sum falls short of its
    target costs `under`, and a unit past it `over`. Solving the dual takes one row a value rather than one a wish.
    """
    result = linprog(
        -targets,
        A_eq=wishes,
        b_eq=np.zeros(wishes.shape[0]),
        bounds=np.stack([-over, under], 1),
        method="highs-ds",
        options={"presolve": False},
    )
    return -result.eqlin.marginals, float(-result.fun)
