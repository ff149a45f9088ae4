"""The game in a terminal, and the output that it shares with the commands. Nothing here is public."""
