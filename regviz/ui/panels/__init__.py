"""One file per view. Panels draw their part of a Frame and do no mathematics."""
