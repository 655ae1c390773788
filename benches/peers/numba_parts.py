"""What the numba kernels share: their compiler options, and netcore's sigmoid."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

F = np.float32
LOG2_E, LIMIT, ODD, EVEN, FLOOR = F(np.log2(np.e)), F(30), F(8.677823), F(25.039062), F(2.0**-30)

Kernel = Callable[..., Any]
Compiler = Callable[[Kernel], Kernel]

# Without numpy's error model, a test for division by zero would keep every loop scalar.
kernel: Compiler = numba.njit(fastmath=True, error_model="numpy")
inlined: Compiler = numba.njit(fastmath=True, error_model="numpy", inline="always")


@kernel
def sigmoid(x: F) -> F:
    exponent = min(max(x * -LOG2_E, -LIMIT), LIMIT)
    whole = np.rint(exponent)
    fraction = exponent - whole
    power = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
    even = fraction * fraction + EVEN
    below = even - ODD * fraction
    return F(below / (power * (even + ODD * fraction) + below) - FLOOR)
