"""The frozen records that a Scene is made of, and the knobs that edit their fields."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated, Any, Self

import msgspec

Coordinate = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Hashable, so that results are cached on it. The bounds on its fields are checked when a file is read."""

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def get(self, field: str) -> Any:
        """`field` may be dotted, as in "data.correlation"."""
        return attrgetter(field)(self)

    def put(self, field: str, value: Any) -> Self:
        head, _, rest = field.partition(".")
        return self.but(**{head: getattr(self, head).put(rest, value) if rest else value})


@dataclass(frozen=True)
class Dial:
    """A small slider for the Scene's number at `field`. It keeps whole numbers if `step` is an int."""

    field: str
    label: str
    low: float
    high: float
    step: float = 0.01
    log: bool = False
    """Move by ratios; `step` is then in decades."""


@dataclass(frozen=True)
class Switch:
    """A check box, which sets `field` to `on` or `off`."""

    field: str
    label: str
    on: Any = True
    off: Any = False


@dataclass(frozen=True)
class Choice:
    """A drop-down list of (text, value)."""

    field: str
    label: str
    options: tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Button:
    """Replaces the value at `field` by `change(value)`; with `repeat_ms`, again and again until it stops changing."""

    field: str
    label: str
    change: Callable[[Any], Any]
    repeat_ms: int = 0


Knob = Dial | Switch | Choice | Button


@dataclass(frozen=True)
class ViewInfo:
    title: str
    group: str
    """Its submenu in the list of views."""
    knobs: tuple[Knob, ...] = ()
    side: bool = False
    """It belongs in the side panel, not among the plots."""
