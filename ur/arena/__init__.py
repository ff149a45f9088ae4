"""Measuring play: matches, tournaments, regret and the depth benchmark. Their public names are those in `ur`."""
