"""log cosh, by which ICA measures how far a source is from Gaussian, and tanh, its derivative."""

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import kernel, summing_kernel

#: Beyond this, exp(−2 x) is below rounding.
SATURATED = 20.0
#: So many factors of at most 2 can be multiplied before a logarithm must be taken.
FACTORS_AT_ONCE = 960


@kernel
def _decay(size: float) -> float:
    """exp(−2 size) to within 1e-13. Unlike the C library's, it can be vectorised."""
    x = min(size, SATURATED) * (-2 / 64)
    high = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040)))
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * high)))
    for _ in range(6):
        power *= power
    return power


@summing_kernel
def sum_log_cosh(a: float, x: Floats, b: float, y: Floats) -> float:
    """The sum of log cosh(a x + b y), which is |s| + log(1 + exp(−2 |s|)) − log 2 for each s."""
    total = 0.0
    for first in range(0, len(x), FACTORS_AT_ONCE):
        product = 1.0
        for i in range(np.uintp(first), np.uintp(min(first + FACTORS_AT_ONCE, len(x)))):
            size = abs(a * x[i] + b * y[i])
            total += size
            product *= 1 + _decay(size)
        total += np.log(product)
    return total - len(x) * np.log(2)


@kernel
def fill_tanh(source: Floats, target: Floats) -> None:
    for i in range(len(source)):
        decay = _decay(abs(np.float64(source[i])))
        target[i] = np.copysign((1 - decay) / (1 + decay), source[i])
