"""The analysis' views, and their settings."""

from regviz.scene.choices import Choices, ViewInfo


class Analysis(Choices, frozen=True):
    pass


VIEWS: dict[str, ViewInfo] = {}
