"""Measuring play: matches, tournaments, regret, forecasts and the depth benchmark. The public names are in `ur`."""
