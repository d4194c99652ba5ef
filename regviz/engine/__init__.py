"""Arrays in, arrays out: losses, penalties, solvers, validation and geometry."""
