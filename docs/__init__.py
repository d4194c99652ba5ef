"""The manual, which F1 opens."""
