"""Scene (every choice the user made) → Frame (all that is drawn); saved files; lessons."""
