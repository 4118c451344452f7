"""How Numba compiles the inner loops."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache
from numba.cpython.unsafe.numbers import trailing_zeros

Function = TypeVar("Function", bound=Callable[..., Any])
lowest_bit: Any = trailing_zeros


class _OptionalCache(FunctionCache):
    """A cache only saves time, so a damaged file or a full disk is no reason to fail."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # a broken pickle can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def _compile(function: Function, **options: Any) -> Function:
    # Without Numba's runtime it cannot allocate, but threads do not fight over reference counts.
    kernel: Any = njit(nogil=True, error_model="numpy", _nrt=False, **options)(function)
    with suppress(RuntimeError):  # there is no folder that Numba may write to
        kernel._cache = _OptionalCache(function)
    return kernel


def compiled(function: Function) -> Function:
    """A loop that Python calls. It releases the GIL, and rounds every step as NumPy would."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A helper of such loops."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def compiled_loosely(function: Function) -> Function:
    """A loop whose last bits do not matter, so that it may add in any order."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def frozen(array: np.ndarray) -> np.ndarray:
    """Contiguous and read-only, since Numba compiles anew for every other kind of array."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
