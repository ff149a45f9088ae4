"""Answers about every position at once, with no dice thrown, in the solver's order and by its layers."""
