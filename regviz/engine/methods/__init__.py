"""The ways of minimising J, among which `Solver` chooses."""
