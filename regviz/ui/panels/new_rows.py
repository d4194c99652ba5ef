"""Scaling new rows is drawn as the intercept's view is: a right line and a wrong one."""

from regviz.ui.panels.intercept import View

__all__ = ["View"]
