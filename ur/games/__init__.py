"""Agents, games and their records, matches and review. Their public names are those in `ur`."""
