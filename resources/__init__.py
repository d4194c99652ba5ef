"""Example data, lessons, the icon and licence notices."""
