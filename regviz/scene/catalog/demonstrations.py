"""The views that show why penalties act as they do, and their settings."""

from typing import Annotated, Literal

from msgspec import Meta

from regviz.scene.choices import Button, Choice, Choices, Coordinate, Dial, Switch, ViewInfo

STEPS = 50
VECTOR_REACH = 1.5

Component = Annotated[float, Meta(ge=-VECTOR_REACH, le=VECTOR_REACH)]


class Demonstration(Choices, frozen=True):
    w1: Component = 1.2
    w2: Component = 0.5
    """With `w1`: the vector whose sizes are measured."""
    infinite: bool = False
    """The unit balls are those of p = ∞, which the p slider doesn't reach."""
    turn: Annotated[float, Meta(ge=-180, le=180)] = 116
    tilt: Annotated[float, Meta(ge=-90, le=90)] = 20
    """With `turn`: where the 3D views are seen from, in degrees."""
    pit: Annotated[float, Meta(ge=0, le=3)] = 2.5
    """The depth of the bumpy loss's second valley."""
    rate: Annotated[float, Meta(ge=1e-12, le=100)] = 0.05
    method: Literal["gradient", "proximal"] = "gradient"
    step: Annotated[int, Meta(ge=0, le=STEPS)] = STEPS
    start: tuple[Coordinate, Coordinate] | None = None
    """Where descent begins. With one feature, only the first number counts."""


INFINITE = Switch("demo.infinite", "p = ∞")
VECTOR = tuple(Dial(f"demo.w{j}", name, -VECTOR_REACH, VECTOR_REACH, 0.05) for j, name in ((1, "w₁"), (2, "w₂")))
CAMERA = Dial("demo.turn", "Turn", -180, 180, 2), Dial("demo.tilt", "Tilt", -90, 90, 2)
DESCENT = (
    Button("demo.step", "Rewind", lambda step: 0),
    Button("demo.step", "Step back", lambda step: max(step - 1, 0)),
    Button("demo.step", "Step", lambda step: min(step + 1, STEPS)),
    Button("demo.step", "Play or pause", lambda step: min(step + 1, STEPS), repeat_ms=140),
    Dial("demo.rate", "Learning rate η", 0.002, 2.0, 0.02, log=True),
    Choice("demo.method", "Steps", (("gradient", "gradient"), ("proximal", "proximal"))),
)

SHAPE, ZEROS = "Norms and budgets", "Zeros and descent"
VIEWS = {
    "norms": ViewInfo("Unit ball", SHAPE, (*VECTOR, INFINITE)),
    "solid": ViewInfo("Unit ball in 3D", SHAPE, (INFINITE, *CAMERA)),
    "objective": ViewInfo("Loss plus penalty", SHAPE),
    "surface": ViewInfo("Loss plus penalty in 3D", SHAPE, CAMERA),
    "budget": ViewInfo("Budget", SHAPE),
    "frontier": ViewInfo("Loss against budget", SHAPE),
    "regions": ViewInfo("Zero regions", ZEROS),
    "pull": ViewInfo("Penalties", ZEROS),
    "thresholds": ViewInfo("Thresholds", ZEROS),
    "bumpy": ViewInfo("A bumpy loss", ZEROS, (Dial("demo.pit", "Depth of the pit", 0, 3, 0.05),)),
    "descent": ViewInfo("Descent", ZEROS, DESCENT),
    "iterates": ViewInfo("Descent, step by step", ZEROS, DESCENT),
}
