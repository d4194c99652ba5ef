"""Plots, and the marks that panels put on them. The same code paints the screen and exported figures."""
