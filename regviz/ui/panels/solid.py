"""Unit ball in 3D."""

from functools import partial

from regviz.scene.frame import Frame
from regviz.scene.views.solid import Solid
from regviz.ui.drawing.marks import Line, Mark
from regviz.ui.drawing.space import Facets, SpacePanel, axis_name


class View(SpacePanel):
    def draw(self, part: Solid, frame: Frame) -> None:
        self.caption = part.caption
        self.plot.set_range((-1.75, 1.75), (-1.65, 1.65))
        self.plot.set_still(part, partial(self._marks, part))

    def _marks(self, part: Solid) -> list[Mark]:
        return [
            *(Line(spoke.line, "quiet", 1.0) for spoke in part.spokes if not spoke.in_front),
            Line(part.skeleton, part.role, 1.8 if len(part.facets) else 2.8),
            Facets(part.facets, part.light, part.seams, part.role),
            *(Line(spoke.line, "quiet", 1.0) for spoke in part.spokes if spoke.in_front and len(part.facets)),
            *(axis_name(spoke.name, spoke.line) for spoke in part.spokes if spoke.name),
        ]
