"""File → table → design matrix, and results back out to files."""
