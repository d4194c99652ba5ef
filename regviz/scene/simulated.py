"""Rows drawn from a known truth."""

from typing import TYPE_CHECKING, ClassVar

from regviz.scene.choices import Choices, Knob

if TYPE_CHECKING:
    from regviz.scene.rows import Rows


class Polynomial(Choices, frozen=True, tag="polynomial"):
    title: ClassVar[str] = "Noisy curve"
    knobs: ClassVar[tuple[Knob, ...]] = ()
    views: ClassVar[tuple[str, ...]] = ("geometry", "coefficient", "path")

    def rows(self) -> "Rows":
        raise NotImplementedError


class Simulation(Choices, frozen=True, tag="simulation"):
    title: ClassVar[str] = "Simulated rows"
    knobs: ClassVar[tuple[Knob, ...]] = ()
    views: ClassVar[tuple[str, ...]] = ("geometry", "coefficient", "path")

    def rows(self) -> "Rows":
        raise NotImplementedError
