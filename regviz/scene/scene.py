"""A Scene is every choice the user has made. Undo steps, saved files and lesson steps are all Scenes."""

from typing import Annotated, Literal

import msgspec

from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.scene.catalog import VIEWS
from regviz.scene.catalog.demonstrations import Demonstration
from regviz.scene.catalog.experiments import Experiment
from regviz.scene.choices import Choice, Choices, Knob, Seed, Switch
from regviz.scene.simulated import Polynomial, Simulation
from regviz.scene.sources import MAIN_VIEWS, Sandbox, TableData

MAX_LAMBDA = 1e100

Data = Sandbox | TableData | Polynomial | Simulation
RangeEnd = Annotated[float, msgspec.Meta(ge=1 / MAX_LAMBDA, le=MAX_LAMBDA)]

ELASTIC_NET = Switch("mix", "Elastic net", on=0.5, off=None)
STANDARDIZE = Switch("standardize", "Standardise")
COMPARE = Choice("compare", "Compare at", (("same λ", "lambda"), ("same loss", "loss")))


class Folding(Choices, frozen=True):
    """How cross-validation cuts the training rows, unless the table names a column to group them by."""

    count: Annotated[int, msgspec.Meta(ge=2, le=1000)] = 10
    kind: Literal["random", "blocks"] = "random"
    seed: Seed = 0


class Scene(Choices, frozen=True):
    """`None` leaves a choice to regviz, which makes it from the data alone."""

    data: Data = Sandbox()
    lam: Annotated[float, msgspec.Meta(ge=0, le=MAX_LAMBDA)] | None = None
    p: Annotated[float, msgspec.Meta(ge=0, le=4)] = 1.0
    mix: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    standardize: bool = True
    compare: Literal["lambda", "loss"] = "lambda"
    lambda_range: tuple[RangeEnd, RangeEnd] | None = None
    folding: Folding = Folding()

    selected: str | None = None
    pair: tuple[str, str] | None = None
    path_axis: Literal["lambda", "share", "freedom"] = "lambda"
    path_comparison: bool | None = None
    demo: Demonstration = Demonstration()
    experiment: Experiment = Experiment()

    views: Annotated[tuple[str, ...], msgspec.Meta(min_length=1, max_length=4)] = MAIN_VIEWS
    side: str | None = None
    """The view in the side panel."""
    hidden: frozenset[str] = frozenset()
    """Layers that are not drawn."""
    controls: tuple[str, ...] | None = None
    """The fields whose controls are shown, such as "lam" or "data.correlation"."""
    symbol: Literal["λ", "α"] = "λ"

    def __post_init__(self) -> None:
        for view in self.visible_views:
            if view not in VIEWS or VIEWS[view].side != (view == self.side):
                raise ValueError(f"there is no view {view!r} for that place")
        if len(set(self.views)) < len(self.views):
            raise ValueError("a view is listed twice")
        if self.lambda_range and self.lambda_range[1] < 1.01 * self.lambda_range[0]:
            raise ValueError("lambda_range must go from low to high")

    @property
    def penalty(self) -> Penalty:
        penalty = Penalty(self.p) if self.mix is None else Penalty(mix=self.mix)
        return LASSO if penalty.is_lasso else RIDGE if penalty.is_ridge else penalty

    @property
    def visible_views(self) -> tuple[str, ...]:
        return (*self.views, self.side) if self.side else self.views

    @property
    def knobs(self) -> tuple[Knob, ...]:
        """The controls to show beside the λ and p sliders."""
        of_views = [knob for view in self.views for knob in VIEWS[view].knobs]
        general: list[Knob] = (
            [ELASTIC_NET, COMPARE] if isinstance(self.data, Sandbox) else [STANDARDIZE, ELASTIC_NET, COMPARE]
        )
        return tuple(knob for knob in dict.fromkeys([*self.data.knobs, *of_views, *general]) if self.offers(knob.field))

    @property
    def shows_objective(self) -> bool:
        return self.offers("lam") and "summary" not in self.hidden

    def offers(self, field: str) -> bool:
        return self.controls is None or field in self.controls

    def showing(self, view: str, instead_of: str | None = None) -> "Scene":
        """Put `view` in the place of another, by default the one-coefficient panel or else the last."""
        if VIEWS[view].side:
            return self.but(side=view)
        if instead_of is None and view in self.views:
            return self
        place = instead_of or ("coefficient" if "coefficient" in self.views else self.views[-1])
        swap = {view: place, place: view}
        return self.but(views=tuple(swap.get(name, name) for name in self.views))

    def is_about_the_same_as(self, other: "Scene") -> bool:
        """Whether the data is the same table or the same kind of sandbox, however it has been adjusted."""
        return type(self.data) is type(other.data) and self.data.title == other.data.title

    def with_data(self, data: Data) -> "Scene":
        """A fresh look at other data, which keeps only the penalty and the notation."""
        side = self.side if isinstance(data, TableData) else None
        return Scene(data, p=self.p, mix=self.mix, views=data.views, side=side, symbol=self.symbol)
