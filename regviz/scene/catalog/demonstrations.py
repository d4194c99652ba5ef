"""The demonstrations' views, and their settings."""

from regviz.scene.choices import Choices, ViewInfo


class Demonstration(Choices, frozen=True):
    pass


VIEWS: dict[str, ViewInfo] = {}
