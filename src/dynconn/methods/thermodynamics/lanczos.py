"""The lowest eigenvalues of M = D^-½ A D^-½, which are the highest of the Laplacian I − M.

Lanczos iteration sees only one copy of a repeated eigenvalue, and twin nodes, separate components
and symmetries all make such copies. It can also linger on a wrong value. So nothing is taken on
trust: a second run must show that no eigenvalue was missed, and then Lehmann's bounds enclose each
one. Otherwise no result is given, and the caller turns to the dense solver.
"""

import numpy as np

from dynconn.methods.thermodynamics.basis import (
    EXHAUSTED,
    ROUNDING,
    extend,
    orthogonalise,
    subtract,
)
from dynconn.methods.thermodynamics.products import Operator, multiply
from dynconn.methods.thermodynamics.tridiagonal import (
    are_enclosed,
    last_pivot,
    next_pivot,
    ritz_values,
)
from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import kernel
from dynconn.numerics.compiled.matrices import dot

#: The second run must show that its random start has under 1 / this of any missed eigenvector.
#: A missed one thus slips through with a probability of about √nodes / this.
REQUIRED_GROWTH = 1e7
MAX_SEARCH_STEPS = 80
MAX_MARGIN = 2e-3
PRECISION = 2e-11


@kernel
def lowest_eigenvalues(operator: Operator, starts: Floats, count: int, tolerance: float) -> Floats:
    """The ``count`` lowest eigenvalues, ascending; an empty array if the checks fail.

    Their errors add up to about ``tolerance`` at most. Isolated nodes are left out. ``starts``
    holds two random vectors.
    """
    is_linked = operator[0] > 0
    linked = np.count_nonzero(is_linked)
    basis, matrix = np.empty((linked + 2, len(is_linked))), np.zeros((2, linked + 2))
    basis[0] = starts[0] * is_linked
    basis[0] /= orthogonalise(basis, 0)
    # The innermost values settle last, so they get most of the tolerance.
    slack = PRECISION + tolerance * (0.8 * 0.5 ** np.arange(count, 0, -1) + 0.2 / count)
    loss, size, goal = np.full(2, ROUNDING), 0, 2 * count + int(2.5 * np.sqrt(linked))
    while True:
        multiply(operator, basis[size], basis[size + 1])
        if not extend(basis, matrix, loss, size, size + 1 == linked):
            return np.empty(0)
        size += 1
        exhausted = size == linked or matrix[1, size] < EXHAUSTED
        if size < goal and not exhausted:
            continue
        if size <= count:
            return np.empty(0)
        inner = ritz_values(matrix, size, count - 1, 2, slack[-1] / 4)
        bound = inner[0] + min((inner[1] - inner[0]) / 2, MAX_MARGIN)
        if are_enclosed(matrix, size, bound, inner[:1] - slack[-1], count - 1):
            values = ritz_values(matrix, size, 0, count, PRECISION)
            if values[-1] < bound and are_enclosed(matrix, size, bound, values - slack, 0):
                break
        if exhausted:
            return np.empty(0)
        goal += 4 if are_enclosed(matrix, size, bound, inner[:1] - 1e-5, count - 1) else 10
    if size == linked or _none_missed(operator, basis, matrix, size, starts[1] * is_linked, bound):
        return values
    return np.empty(0)


@kernel
def _none_missed(
    operator: Operator, basis: Floats, matrix: Floats, size: int, start: Floats, bound: float
) -> bool:
    """Whether M has no more eigenvalues below ``bound`` than the first run of ``size`` steps found.

    By Sylvester's law of inertia that holds if the Schur complement of that run's block in
    M − bound is positive definite. It is M outside the run's span, changed by one term along the
    run's next row. While the Ritz values of a second run on it stay positive, the random start's
    share of any negative direction is at most the inverse of the Lanczos polynomial's growth.
    """
    coupling = matrix[1, size] ** 2 / last_pivot(matrix, size, bound)
    if not abs(coupling) < 1:
        return False
    orthogonalise(basis, size - 1)
    orthogonalise(basis, size)
    last, onward = basis[size - 1], basis[size].copy()
    basis[size] = start
    basis[size] /= orthogonalise(basis, size)
    matrix[1, size] = 0.0
    loss, pivot, growth = np.full(2, ROUNDING), 1.0, 1.0
    for k in range(size, min(size + MAX_SEARCH_STEPS, len(basis) - 2)):
        new = basis[k + 1]
        multiply(operator, basis[k], new)
        # Of all the first run's rows, M leads from outside their span only to the last.
        subtract(new, dot(new, last), last)
        subtract(new, coupling * dot(basis[k], onward), onward)
        is_sound = extend(basis, matrix, loss, k, False)
        pivot = next_pivot(matrix, k, bound, pivot)
        if pivot <= 0 or not is_sound:
            return False
        growth *= pivot / matrix[1, k + 1]
        if growth > REQUIRED_GROWTH:
            return True
    return False
