"""The side panel's parts, and the commands that export results."""
