"""Lessons from the engine: a player's habits, puzzles, openings and rules of thumb. They run without NumPy."""
