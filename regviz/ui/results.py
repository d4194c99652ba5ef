"""The commands that take results away: CSV tables, predictions and scripts."""

from typing import TYPE_CHECKING

from regviz.ui.commands import Entries

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow


def result_commands(window: "MainWindow") -> Entries:
    return []
