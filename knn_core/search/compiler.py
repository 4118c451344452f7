"""How Numba compiles the inner loops."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit
from numba.core import caching
from numba.cpython.unsafe.numbers import trailing_zeros

lowest_bit: Any = trailing_zeros


class _NamedFolder(caching.UserProvidedCacheLocator):
    """NUMBA_CACHE_DIR, even if it is read-only, as in a container that has the kernels built in."""

    def ensure_cache_path(self) -> None:
        with suppress(OSError):
            super().ensure_cache_path()


class _Folders(caching.CompileResultCacheImpl):
    _locator_classes = [_NamedFolder, *caching.CompileResultCacheImpl._locator_classes]  # noqa: RUF012


class _OptionalCache(caching.FunctionCache):
    """A cache only saves time, so a damaged file or a full disk is no reason to fail."""

    _impl_class = _Folders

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


def _compile[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    # Without Numba's runtime it cannot allocate, but threads do not fight over reference counts.
    options["_nrt"] = False
    kernel: Any = njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # there is no folder that Numba may write to
        kernel._cache = _OptionalCache(function)
    return kernel


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """A loop that Python calls. It releases the GIL, and rounds every step as NumPy would."""
    return _compile(function)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper of such loops."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def compiled_loosely[Function: Callable[..., Any]](function: Function) -> Function:
    """A loop whose last bits do not matter, so that it may add in any order."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def frozen(array: np.ndarray) -> np.ndarray:
    """Contiguous and read-only, since Numba compiles anew for every other kind of array."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
