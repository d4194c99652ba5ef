"""The views for analysing a table."""

from regviz.scene.choices import Choices, ViewInfo


class Analysis(Choices, frozen=True):
    pass


VIEWS = {
    "validation": ViewInfo("Validation", "Analysis"),
}
