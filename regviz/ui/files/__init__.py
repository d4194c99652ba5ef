"""Getting tables in and figures out."""
