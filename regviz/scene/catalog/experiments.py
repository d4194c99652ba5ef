"""The experiments' views, and their settings."""

from regviz.scene.choices import Choices, ViewInfo


class Experiment(Choices, frozen=True):
    pass


VIEWS: dict[str, ViewInfo] = {}
