"""Compiles kernels with numba, and keeps them on disk when it can."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import add_symbol
from numba.core.caching import FunctionCache
from numba.core.runtime._nrt_python import c_helpers

from regviz.apart import Died, run_apart
from regviz.errors import Progress

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}

compile_apart: ContextVar[Progress | None] = ContextVar("compile_apart", default=None)
"""Where this is set, a second process compiles, for as long as the callback doesn't cancel it.

The compiler would hold up other threads, and keep 270 MB for good.
"""
compiled_apart: set[Callable[..., Any]] = set()


@cache
def _digest(folder: Path) -> int:
    return zlib.crc32(b"".join(source.read_bytes() for source in sorted(folder.glob("*.py"))))


@cache
def _offer_runtime() -> None:
    """Finished code needs nothing of numba but its C functions for arrays."""
    for name, address in c_helpers.items():
        add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _compile_into_cache(name: str, signature: Any) -> Iterator[None]:
    resolve_name(name).compile(signature)
    yield from ()


class _ForgivingCache(FunctionCache):
    """A damaged or unwritable cache costs a compilation, never a solve."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # numba watches only a kernel's own file, and not those of the kernels that it calls.
        self._cache_file._source_stamp = (
            self._cache_file._source_stamp,
            _digest(Path(function.__code__.co_filename).parent),
        )

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        found, progress, function = self._load(sig, target_context), compile_apart.get(), self._py_func
        if found is not None or progress is None:
            return found
        with suppress(Died, OSError):  # Then numba compiles it here.
            run_apart(partial(_compile_into_cache, f"{function.__module__}:{function.__name__}", sig), 3.0, progress)
        compiled_apart.add(function)
        return self._load(sig, target_context)

    def _load(self, sig: Any, target_context: Any) -> Any:
        # The base class would first start the whole compiler, which costs 50 MB and a third of a second.
        _offer_runtime()
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL. Sums may be reordered, which lets them vectorise."""
    compiled: Any = numba.njit(**OPTIONS)(function)
    # Left alone, numba compiles a kernel once more for each constant that another kernel passes it.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, keywords: template(tuple(map(numba.types.unliteral, args)), keywords)
    with suppress(RuntimeError):  # numba found no directory that it can write to.
        compiled._cache = _ForgivingCache(function)
    return cast(Function, compiled)
