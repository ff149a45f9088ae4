"""The x86-64-v3 build of the loop over random games."""

include "_random_games.pyx"
