"""See how regularization works."""
