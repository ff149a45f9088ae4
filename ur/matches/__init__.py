"""Matches and tournaments: their runner, results and statistics. The public names are in `ur`."""
