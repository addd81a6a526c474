"""The linear program behind placing and repair: values that break a set of priced wishes least."""

import numpy as np
from highspy import Highs, HighsModelStatus, MatrixFormat, ObjSense
from scipy.sparse import coo_array

from pagesight.arrays import Floats

# These programs are small: presolving and exact steepest-edge pricing cost more than they save.
DEVEX = 1
OPTIONS: dict[str, bool | int | str] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_dual_edge_weight_strategy": DEVEX,
    "threads": 1,
}


def cheapest(wishes: coo_array, targets: Floats, under: Floats, over: Floats) -> tuple[Floats, float]:
    """The values (V,) with the lowest total price, and that price.

    Each column of `wishes` (V, W) weighs the values into one sum. A unit by which that sum falls short of its
    target costs `under`, and a unit past it `over`. Solving the dual takes one row a value rather than one a wish.
    """
    matrix, solver = wishes.tocsc(), Highs()
    for name, value in OPTIONS.items():
        solver.setOptionValue(name, value)
    (values, count), balance = matrix.shape, np.zeros(matrix.shape[0])
    costs, least, most = np.array([-targets, -over, under], np.float64)
    shape = count, values, matrix.nnz, int(MatrixFormat.kColwise), int(ObjSense.kMinimize), 0.0
    entries = matrix.indptr, matrix.indices, np.asarray(matrix.data, np.float64)
    solver.passModel(*shape, costs, least, most, balance, balance, *entries, np.zeros(count, np.int32))
    solver.run()
    if (status := solver.getModelStatus()) != HighsModelStatus.kOptimal:  # the program is feasible and bounded
        raise ArithmeticError(f"HiGHS ended with {status}")
    return -np.array(solver.getSolution().row_dual), -solver.getObjectiveValue()
