"""How kernels are compiled.

Kernels are scalar loops over arrays that the caller allocates: that keeps a cold
compilation short. numba's cache watches only a kernel's own file, so its steps live
there; after changing this file, delete the caches.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload

_FLAGS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_VECTORISE = {"reassoc", "contract", "nsz"}

# numba checks every signed index for being negative; an unsigned one is spared that.
unsigned: Callable[[Any], int] = cast(Any, np.uint32)
signed: Callable[[Any], int] = cast(Any, np.int64)
# An operation that numba lacks, emitted as LLVM instructions.
instruction: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL."""
    compiled = numba.njit(nogil=True, **_FLAGS)(function)
    with suppress(RuntimeError):  # No folder is writable: compile in every run.
        compiled.enable_caching()
        cache = compiled._cache
        # The public loader first imports all of numba's compiler, a tenth of a small job's time.
        cache.load_overload = partial(_unless_the_disk_fails, cache._load_overload)
        cache.save_overload = partial(_unless_the_disk_fails, cache.save_overload)
    return cast(Function, compiled)


def _unless_the_disk_fails(act: Callable[..., Any], *arguments: Any) -> Any:
    with suppress(OSError):
        return act(*arguments)
    return None


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_FLAGS)(function))


def summing_step[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `step`, and its sums may be reordered so that they vectorise."""
    flags = {**_FLAGS, "fastmath": _VECTORISE}
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **flags)(function))


@summing_step
def dot(left: Any, right: Any) -> float:
    """The product of `left` and as much of `right`."""
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


def method_step(name: str) -> Callable[..., Any]:
    """Lets a kernel call the method `name` of whichever named tuple it is handed."""

    def call(*arguments: Any) -> Any:
        raise TypeError("Only kernels call this.")

    def implementation(*arguments: Any) -> Any:
        return getattr(arguments[0].instance_class, name)

    overload(call, jit_options={"forceinline": True, **_FLAGS}, strict=False)(implementation)
    return call
