"""The mathematics of the lessons' own views."""
