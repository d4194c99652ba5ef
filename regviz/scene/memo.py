"""Caches that live and die with one Model, so that closing a table frees everything computed from it."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar


class Memo:
    """The few most recently used results of each function. Both lanes use it."""

    SIZE = 6

    def __init__(self) -> None:
        self._results: dict[Callable[..., Any], dict[Hashable, Any]] = {}
        self._lock = threading.Lock()

    def find(self, function: Callable[..., Any], arguments: Hashable) -> Any:
        """The stored result, or None."""
        with self._lock:
            results = self._results.get(function, {})
            if arguments in results:
                results[arguments] = results.pop(arguments)
            return results.get(arguments)

    def keep(self, function: Callable[..., Any], arguments: Hashable, result: Any) -> None:
        with self._lock:
            results = self._results.setdefault(function, {})
            results[arguments] = result
            if len(results) > self.SIZE:
                del results[next(iter(results))]


class HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


Owner = TypeVar("Owner", bound=HasMemo)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def remembered(
    function: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Cache `function(model, *arguments)` on the model. Keyword arguments are passed on, but are not in the key."""

    @wraps(function)
    def look_up(owner: Owner, /, *arguments: Arguments.args, **extras: Arguments.kwargs) -> Result:
        result = owner.memo.find(function, arguments)
        if result is None:
            result = function(owner, *arguments, **extras)
            owner.memo.keep(function, arguments, result)
        return result

    return look_up
