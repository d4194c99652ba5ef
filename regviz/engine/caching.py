"""Caches that threads may share without locks: two that race compute equal values, and one is kept."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`functools.cached_property` without the lock that, in Python 3.11, makes all instances wait for one."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        return instance.__dict__.setdefault(self.compute.__name__, self.compute(instance))
