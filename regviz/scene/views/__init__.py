"""One module per view. Its `build(state)` returns that view's frozen part of the Frame."""
