"""How kernels are compiled.

Kernels are scalar loops over arrays that the caller allocates: that keeps a cold
compilation short. Kernels that call each other share a file, because numba's cache
watches only the defining one.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_FLAGS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_VECTORISE = {"reassoc", "contract", "nsz"}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL."""
    compiled = numba.njit(nogil=True, **_FLAGS)(function)
    with suppress(RuntimeError):  # No folder is writable: compile in every run.
        compiled.enable_caching()
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_FLAGS)(function))


def summing_step(function: Function) -> Function:
    """Like `step`, and its sums may be reordered so that they vectorise."""
    flags = {**_FLAGS, "fastmath": _VECTORISE}
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **flags)(function))
