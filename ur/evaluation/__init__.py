"""Evaluators: what a search asks of the positions at which it stops."""
